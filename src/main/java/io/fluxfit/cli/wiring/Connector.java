package io.fluxfit.cli.wiring;

import org.jspecify.annotations.Nullable;

/**
 * An outside system that any command can read rows from or publish to. It is a picocli mixin of the
 * command, with its own options.
 *
 * <p>A {@link Job} asks every connector, so one that was not meant must return at once and load
 * nothing. An {@link IllegalArgumentException} refuses the call with its message.
 */
public interface Connector {
  /** Whether it delivers to this {@code --publish} address. */
  default boolean publishesTo(String url) {
    return false;
  }

  /** Checks options, and calls {@link Job#publishThrough} if the address is its own. */
  void connect(Job job);

  /** The source that the options name, or null if it is not of this kind. */
  @Nullable RowSource open(Job job);
}
