package io.fluxfit.state;

import io.fluxfit.Engine;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import java.util.Map;
import java.util.Set;

/** What checkpoints and journals need of an engine, beyond saving and restoring a key. */
public interface RecoverableEngine extends Engine {
  /**
   * The keys changed or removed since the last call, with "" for null. The first call starts the
   * record.
   */
  Set<String> takeChangedKeys();

  /** The skipped rows by reason, at less cost than all the totals. */
  Map<Skip, Long> skipped();

  /** The state that belongs to no key. */
  byte[] saveTotals();

  void restoreTotals(byte[] saved);

  /** Learns a batch again after a restart. Its events went out the first time. */
  void replay(Batch journaled);

  /** Shows the observers a restored state. */
  void catchUp();

  /** Tells the observers that the state is on disk. */
  void saved();

  /** Lets waiting questions be answered, in the middle of long work. */
  void pause();
}
