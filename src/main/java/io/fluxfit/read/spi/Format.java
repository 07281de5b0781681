package io.fluxfit.read.spi;

import org.jspecify.annotations.Nullable;

/**
 * A way to write rows, and how to recognise it. A format that one line gives away overrides {@link
 * #startsLine}; one that must weigh several lines has a {@link #sniffer}.
 */
public interface Format {
  /** Its name as a value of the format option. */
  String name();

  /**
   * Whether what starts here can only be a row of this format. It is asked at each line until a
   * sniffer has found a header or rows. The line may be unfinished.
   */
  default boolean startsLine(byte[] bytes, int from, int to) {
    return false;
  }

  /** The same for a whole message, where less is proof: no title can stand above its rows. */
  default boolean startsMessage(byte[] bytes, int from, int to) {
    return startsLine(bytes, from, to);
  }

  /** The dialect where each row speaks for itself; null if only a sniffer can find one. */
  default @Nullable Dialect dialect(ReadRequest request) {
    return null;
  }

  /** A sniffer for the first bytes of a source, which are all of it if it has {@code ended}. */
  default @Nullable Sniffer sniffer(
      ReadRequest request, byte[] bytes, int from, int to, boolean ended) {
    return null;
  }
}
