package io.fluxfit.rows;

import com.google.protobuf.ByteString;
import io.fluxfit.state.schema.HeldRecord;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The readings of one key that are not yet in a row; or those without a key, which serve all. */
public abstract sealed class HeldReadings permits LatestValues, OpenSpans {
  /** Null in a fit without keys, and empty for the readings that serve every key. */
  final @Nullable String key;

  /** What the latest reading that could tell said of a run's condition. */
  @Nullable Boolean inRun;

  boolean changed;

  HeldReadings(@Nullable String key) {
    this.key = key;
  }

  /** The key, or empty text. */
  public final String name() {
    return key == null ? "" : key;
  }

  /** About what they take of the heap. */
  public abstract long bytes();

  /** Their state, for {@link Aligner#restore}. */
  public final ByteString save() {
    return record().build().toByteString();
  }

  final HeldRecord.Builder record() {
    HeldRecord.Builder saved = HeldRecord.newBuilder();
    if (inRun != null) saved.setInRun(inRun);
    write(saved);
    return saved;
  }

  abstract void write(HeldRecord.Builder saved);

  /** Takes up what was saved by their own kind, and passes over the rest. */
  abstract void read(HeldRecord saved);

  /** The array with a place for so many quantities. Under another rule, operands are dropped. */
  static double[] resized(double[] values, int quantities, int kept, double absent) {
    if (values.length == quantities) return values;
    double[] resized = Arrays.copyOf(values, quantities);
    Arrays.fill(resized, Math.min(kept, values.length), quantities, absent);
    return resized;
  }
}
