package io.fluxfit.cli.wiring;

import io.fluxfit.cli.console.Messages;
import io.fluxfit.cli.console.WholeLineBuffer;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Settings;
import io.fluxfit.threads.Daemons;
import io.fluxfit.write.EventCsv;
import io.fluxfit.write.EventJson;
import io.fluxfit.write.EventText;
import io.fluxfit.write.EventWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Prints one fit's events in order, on a thread of its own: in blocks when they come fast, and yet
 * never more than a moment late. The fit waits while the output is a block behind.
 */
public final class EventPrinter implements AutoCloseable {
  private static final long LONGEST_WAIT_MILLIS = 20;

  /** About the numbers that a block holds. A result has one for each two parameters. */
  private static final int BLOCK_NUMBERS = 1 << 16;

  private static final int OTHER_NUMBERS = 28;

  private final Set<Event.Type> printed = EnumSet.noneOf(Event.Type.class);
  private final EventWriter writer;
  private final int block;
  private final CompletableFuture<@Nullable Void> printing;

  private List<Event> waiting = new ArrayList<>();
  private boolean closed;

  EventPrinter(FitJob job) throws IOException {
    printed.addAll(job.options().emit());
    WholeLineBuffer lines = new WholeLineBuffer(job.process().console().output());
    Settings settings = job.fitter().settings();
    writer =
        switch (job.options().output()) {
          case TEXT -> new EventText(lines, settings, job.process().hasSeveralFits());
          case JSON -> EventJson.lines(lines, job.readOptions());
          case CSV -> new EventCsv(lines, settings, printed);
        };
    long parameters = settings.model().parameters().size();
    block = (int) Math.max(1, BLOCK_NUMBERS / (OTHER_NUMBERS + parameters * parameters));
    printing =
        CompletableFuture.runAsync(
            this::printAll, work -> Daemons.newThread("printer", work).start());
  }

  synchronized void write(Event event) {
    if (!printed.contains(event.type())) return;
    while (waiting.size() >= block && !closed) await(0);
    if (closed) awaitEnd();
    waiting.add(event);
    if (waiting.size() == 1 || waiting.size() == block) notifyAll();
  }

  private void printAll() {
    try {
      for (List<Event> events = take(); !events.isEmpty(); events = take()) {
        for (Event event : events) writer.write(event);
        writer.flush();
      }
      writer.finish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      end();
    }
  }

  /** The next events; none at the end. */
  private synchronized List<Event> take() {
    while (waiting.isEmpty() && !closed) await(0);
    if (waiting.size() < block && !closed) await(LONGEST_WAIT_MILLIS);
    List<Event> taken = waiting;
    waiting = new ArrayList<>(taken.size());
    notifyAll();
    return taken;
  }

  @SuppressWarnings("WaitNotInLoop") // Its callers loop, or only wait for more to gather.
  private synchronized void await(long millis) {
    try {
      wait(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("printing was interrupted");
    }
  }

  private synchronized void end() {
    closed = true;
    notifyAll();
  }

  /** Returns once everything is printed, or throws what prevented that. */
  @Override
  public void close() {
    end();
    awaitEnd();
  }

  /** Each caller gets an exception of its own, since one cannot suppress itself. */
  private void awaitEnd() {
    try {
      printing.join();
    } catch (CompletionException e) {
      throw new IllegalStateException(Messages.describe(Objects.requireNonNull(e.getCause())), e);
    }
  }
}
