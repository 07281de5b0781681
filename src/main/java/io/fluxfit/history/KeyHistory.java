package io.fluxfit.history;

import io.fluxfit.ingest.EventOrigin;
import io.fluxfit.learn.Learner;
import io.fluxfit.memory.Rows;
import io.fluxfit.state.schema.FitRecord;

/**
 * What a key's fit tells its history, which never changes a learner. Only a {@link HistoryRecorder}
 * listens: any other history costs a fit nothing but the bytes that an earlier engine stored.
 */
public interface KeyHistory {
  /** For every key that has none. */
  KeyHistory NONE = new KeyHistory() {};

  /** The learner has just been brought up to date, so that a moment costs little. */
  default void refreshed(Learner learner) {}

  /** The learner is about to learn these rows, from the first to the last. */
  default void learning(Learner learner, Rows rows, EventOrigin first, EventOrigin last) {}

  /** An anomaly or a change, among the rows that it is told of next. */
  default void mark(Mark.Cause cause, EventOrigin when, double value) {}

  /** The learner is about to be replaced. */
  default void restarting(Learner learner, Mark.Cause cause) {}

  /** Lets go of what it holds beyond its limit, which may have fallen. */
  default void thin() {}

  /** About what it takes of the heap. */
  default long bytes() {
    return 0;
  }

  /** A copy that ends with the learner as it stands. */
  default Chronicle read(Learner learner) {
    return Chronicle.EMPTY;
  }

  /** Adds itself to the record of its fit. */
  default void save(FitRecord.Builder fit, Learner learner) {}

  /** Returns the history that goes on from a saved fit, given that fit's restored learner. */
  default KeyHistory restore(FitRecord fit, Learner learner) {
    return fit.getChronicle().isEmpty() ? this : new StoredHistory(fit.getChronicle());
  }
}
