package io.fluxfit.history;

import com.google.protobuf.ByteString;
import io.fluxfit.learn.Learner;
import io.fluxfit.state.schema.FitRecord;

/** A history that nobody looks at, carried unread for a later engine. */
record StoredHistory(ByteString stored) implements KeyHistory {
  @Override
  public long bytes() {
    return stored.size();
  }

  @Override
  public void save(FitRecord.Builder fit, Learner learner) {
    fit.setChronicle(stored);
  }
}
