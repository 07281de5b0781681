package io.fluxfit.read.spi;

import org.jspecify.annotations.Nullable;

/** Weighs the first lines of one source, one at a time, as evidence for one format. */
public interface Sniffer {
  /** Takes the next whole line that is not blank, and returns the dialect once that is certain. */
  @Nullable Dialect look(int start, int end, int lineNumber);

  /** Whether a line so far can be its header. Other formats are then asked no more. */
  default boolean hasHeader() {
    return false;
  }

  /** Whether the latest line is one of its rows. */
  default boolean ownsLine() {
    return false;
  }

  /**
   * Whether its rows would pass for a table's header. It is then asked even after one was found,
   * and the lines that it owns are shown to no later format.
   */
  default boolean mimicsHeaders() {
    return false;
  }

  /** Whether so many of its rows have gone by that no header can be expected any more. */
  boolean hasPassedRows();

  /** Whether the latest line cannot be judged without more bytes. */
  default boolean isWaiting() {
    return false;
  }

  /**
   * The best that the lines so far allow.
   *
   * @throws IllegalArgumentException with the reason why they are of no use
   */
  Dialect conclude();
}
