package io.fluxfit.cli.wiring;

import io.fluxfit.fit.Event;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * The way to the address of {@code --publish}.
 *
 * @param sender takes an event, which decides the topic and the key, and its JSON
 * @param drained waits a while, and tells whether all that was sent is confirmed or dropped
 * @param dropped how many could not be published
 */
public record Outlet(
    BiConsumer<Event, byte[]> sender, BooleanSupplier drained, LongSupplier dropped) {}
