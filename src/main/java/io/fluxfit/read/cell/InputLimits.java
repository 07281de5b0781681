package io.fluxfit.read.cell;

import io.fluxfit.format.InputException;

/** The limits on input, and the errors that name them. */
public final class InputLimits {
  /** The longest row of a file or a stream, in bytes. */
  public static final int MAX_LINE = 4 << 20;

  /** The longest JSON object with others inside it, which may be an envelope of many rows. */
  public static final int MAX_DOCUMENT = 64 << 20;

  public static final int MAX_COLUMNS = 100_000;

  private InputLimits() {}

  public static InputException tooManyColumns() {
    return new InputException("the data has more than " + MAX_COLUMNS + " columns", true);
  }

  public static InputException tooLong(int limit) {
    return new InputException("a row is longer than the limit of " + (limit >> 20) + " MiB", true);
  }

  public static InputException tooLongDocument(int limit) {
    return new InputException(
        "a JSON object is longer than the limit of %d MiB; put its rows on lines of their own, as"
                .formatted(limit >> 20)
            + " jq -c '.data[]' does",
        true);
  }
}
