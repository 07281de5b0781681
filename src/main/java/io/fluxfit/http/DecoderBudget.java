package io.fluxfit.http;

import io.fluxfit.format.BodyDecoder;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that all uploads of a server may take for lines that have not ended. Uploads that stall
 * can use it up, so one with lines of a usual length is never refused.
 */
final class DecoderBudget {
  private static final int ALWAYS_GRANTED = 32 << 10;

  private final long budget;
  private final AtomicLong used = new AtomicLong();

  DecoderBudget(long budget) {
    this.budget = budget;
  }

  /** One upload's part. */
  final class Share {
    private long bytes;
    private boolean released;

    /** Counts what the decoder holds while it waits for more, or throws the refusal. */
    synchronized void charge(BodyDecoder decoder) {
      if (released) return;
      if (used.get() - bytes + decoder.heldBytes() > budget / 2) decoder.shrink();
      long held = decoder.heldBytes();
      long total = used.addAndGet(held - bytes);
      boolean grew = held > bytes;
      bytes = held;
      if (!grew || total <= budget || held <= ALWAYS_GRANTED) return;
      release();
      throw new HttpError(
          429, "too many uploads are in the middle of a long line; send this again");
    }

    synchronized void release() {
      used.addAndGet(-bytes);
      bytes = 0;
      released = true;
    }
  }
}
