package io.fluxfit.state;

import io.fluxfit.fit.Batch;
import io.fluxfit.formula.Model;
import io.fluxfit.ingest.ColumnOrder;
import java.util.stream.IntStream;

/**
 * What a store remembers of each row of a batch: a hash of its values, and when it was measured.
 * They depend on no spelling or order of columns. Stored, so the hashes can never change.
 */
public final class Fingerprints {
  /** The values of a row that cannot be learned. It keeps its place among the others. */
  public static final long HOLE = 0;

  /** The bits of a row's values that stand for its key and inputs. */
  public static final long INPUTS = 0xFFFFFF_000000L;

  /** Those that stand for its key, target and weight. */
  public static final long TARGET = 0xFFFFFFL;

  private static final long ODD = 0x9E3779B97F4A7C15L;

  /** Programs that save a number again may change its last bits. */
  private static final int DOUBTFUL_BITS = 10;

  private static final double LARGEST_ROUNDED = 0x1p42;

  /** R and spreadsheets save so many digits, which moves a number by fewer than so many ulps. */
  private static final int SAVED_DIGITS = 15;

  private static final int SAVED_ULPS = 48;
  private static final double LARGEST_EXACT_POWER = 1e22;

  /** Leaves room for the difference of two differences of times. */
  private static final int SPARE_TIME_BITS = 6;

  private final Batch rows;
  private final int inputs;
  private final boolean timed;
  private final boolean partial;

  /** Valid while the batch is unchanged. */
  public Fingerprints(Batch batch, Model model, ColumnOrder order) {
    rows = order.toReading(batch);
    inputs = model.inReadingOrder().inputs().size();
    partial = rows.partRule() != null;
    timed = IntStream.range(0, rows.size()).anyMatch(this::hasTime);
  }

  /** Whether its rows have times, or sequence numbers in their stead. */
  public boolean isTimed() {
    return timed;
  }

  /** Whether this row has one. */
  public boolean hasTime(int row) {
    return !Double.isNaN(rows.serial(row)) || !Double.isNaN(rows.sequence(row));
  }

  /** 48 bits. */
  public long values(int row) {
    if (rows.skipped(row) != null || Double.isNaN(rows.weight(row))) return HOLE;
    if (rows.isTimed() && Double.isNaN(rows.time(row))) return HOLE;
    long given = key(row);
    long measured = rows.isWeighted() ? combine(given, bits(rows.weight(row))) : ~given;
    int present = 0;
    // All that a part has is what it measured.
    int givens = lacking(row) == 0 ? inputs : 0;
    for (int column = 0; column < rows.columnCount(); column++) {
      double value = rows.get(column, row);
      if (Double.isNaN(value)) continue;
      present++;
      if (column < givens) given = combine(given, bits(value));
      else measured = combine(measured, bits(value));
    }
    if (present < (partial ? 1 : rows.columnCount())) return HOLE;
    return Math.max(1, (given & INPUTS) | (measured & TARGET));
  }

  /** The row's target, or the last value of a part that has none. */
  public double target(int row) {
    int column = rows.columnCount() - 1;
    while (column > 0 && Double.isNaN(rows.get(column, row))) column--;
    return rows.get(column, row);
  }

  /** Milliseconds since 1970, or else the sequence number, or else 0. */
  long time(int row) {
    double stamp = rows.serial(row);
    long time = Math.round(Double.isNaN(stamp) ? rows.sequence(row) : stamp * 1e3);
    return time << SPARE_TIME_BITS >> SPARE_TIME_BITS;
  }

  /** Stands for the columns that a part lacks, since parts of one time are not the same reading. */
  private int lacking(int row) {
    long pattern = 0;
    for (int column = 0; partial && column < rows.columnCount(); column++)
      if (Double.isNaN(rows.get(column, row))) pattern = combine(pattern, column);
    return (int) pattern;
  }

  /** 0 for a whole row with no key. */
  int key(int row) {
    String key = rows.key(row);
    return (key == null ? 0 : (int) hash(key)) + lacking(row);
  }

  /** Stands for the row's time and key together. */
  public long moment(int row) {
    return moment(time(row), key(row));
  }

  static long moment(long time, int key) {
    return time + key * ODD;
  }

  /** Widens a span to hold the row's time. */
  public void widen(FingerprintPage.TimeSpan span, int row) {
    span.add(time(row));
  }

  private static long bits(double value) {
    long bits = Double.doubleToRawLongBits(value + 0.0);
    if (Math.abs(value) >= LARGEST_ROUNDED) return bits;
    if (rounded(bits - SAVED_ULPS) == rounded(bits + SAVED_ULPS)) return rounded(bits);
    return rounded(Double.doubleToRawLongBits(asSaved(value)));
  }

  private static long rounded(long bits) {
    return (bits + (1L << (DOUBTFUL_BITS - 1))) & -(1L << DOUBTFUL_BITS);
  }

  private static double asSaved(double value) {
    double exponent = Math.floor(StrictMath.log10(Math.abs(value)));
    double scale = StrictMath.pow(10, SAVED_DIGITS - 1 - exponent);
    if (scale > LARGEST_EXACT_POWER) return value;
    double digits = Math.rint(value * scale);
    return (digits + Math.rint(Math.fma(value, scale, -digits))) / scale;
  }

  /** A hash of text. */
  public static long hash(String text) {
    long hash = 0;
    for (int i = 0; i < text.length(); i++) hash = (hash + text.charAt(i)) * ODD;
    return combine(hash, text.length());
  }

  /** A hash of two numbers in their order, by the finalizer of SplitMix64. */
  public static long combine(long first, long second) {
    long mixed = (first + 1) * ODD + second;
    mixed = (mixed ^ (mixed >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return mixed ^ (mixed >>> 31);
  }
}
