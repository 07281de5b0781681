package io.fluxfit.http;

import io.fluxfit.fit.Batch;
import io.fluxfit.format.BodyDecoder;
import java.util.ArrayList;
import java.util.List;

/**
 * The rows of a post with an Idempotency-Key, which become one batch when they are added. Until
 * then their times are kept out of the order of the stream's, where a retry or a refused body would
 * look like a clock that was set back.
 */
final class HeldBody {
  final String id;

  /** Empty until it is {@link #fill filled}. */
  final Batch batch;

  private final List<Batch> parts = new ArrayList<>();
  private final Runnable settleTimes;
  private long rows;

  HeldBody(String id, int columns, BodyDecoder decoder) {
    this.id = id;
    batch = new Batch(columns, 16);
    batch.setId(id);
    settleTimes = decoder.deferOrder();
  }

  void add(Batch part) {
    parts.add(part);
    rows += part.size();
  }

  long rows() {
    return rows;
  }

  /** A retry's times are left as they were read, since the fit will not learn them. */
  void fill(boolean retry) {
    if (!retry) settleTimes.run();
    parts.forEach(batch::append);
    parts.clear();
    batch.setArrival(System.currentTimeMillis());
  }
}
