package io.fluxfit.overlap;

import io.fluxfit.fit.Batch;
import io.fluxfit.state.FingerprintPage;
import io.fluxfit.state.Fingerprints;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;

/** What a first reading keeps of a file: each row's fingerprint and line. */
final class FileRows implements AutoCloseable {
  private static final int SAMPLE = 1024;

  /** Readings that stay the same in more than one row of so many are coarse. */
  private static final int RARELY = 20;

  final RowSequence rows;
  final FingerprintPage.TimeSpan span = new FingerprintPage.TimeSpan();
  private final ScratchArray lines;
  private boolean timed;
  private boolean unfinished;
  private long name;
  private long lastRepeat = -1;
  private int sampled;
  private int precise;
  private int unmoved;
  private double[] firstRow = {};
  private double firstTime;
  private long opening;

  FileRows(Path directory, String file) {
    name = Fingerprints.hash(file);
    rows = new RowSequence(directory);
    lines = new ScratchArray(directory, 0);
  }

  /** Takes the name of the batch's source, if it has a position. */
  void rename(Batch batch) {
    Map.Entry<String, String> position = batch.position();
    if (position != null) name = Fingerprints.hash(position.getKey());
  }

  /** Adds the batch's rows from this line on. */
  void add(Batch batch, Fingerprints prints, long fromLine) {
    unfinished = batch.isProvisional();
    timed |= prints.isTimed();
    if (rows.size() == 0 && batch.size() > 0) firstRow = numbers(batch);
    for (int row = 0; row < batch.size(); row++) {
      if (batch.line(row) < fromLine) continue;
      long values = prints.values(row);
      rows.add(values | (prints.hasTime(row) ? 0 : RowSequence.UNDATED), prints.moment(row));
      lines.add(batch.line(row));
      if (values == Fingerprints.HOLE) {
        boolean isPart = batch.partRule() != null && batch.skipped(row) == null;
        if (isPart || batch.inRun(row) != null) rows.flag(rows.size() - 1, RowSequence.ACTS);
        continue;
      }
      if (sampled == 0) firstTime = batch.stamp(row);
      if (batch.partRule() != null && batch.stamp(row) == firstTime) opening = rows.size();
      prints.widen(span, row);
      if (sampled == SAMPLE) continue;
      if (sampled++ > 0 && !rows.moves(rows.size() - 1)) unmoved++;
      if (isPrecise(prints.target(row))) precise++;
    }
  }

  /** Those of a batch's first row. */
  static double[] numbers(Batch batch) {
    return IntStream.range(0, batch.columnCount()).mapToDouble(at -> batch.get(at, 0)).toArray();
  }

  /** Whether its first row has these numbers, but for further digits of one of them. */
  boolean completes(double[] cut) {
    int longer = 0;
    for (int at = 0; at < firstRow.length; at++) {
      if (firstRow[at] == cut[at]) continue;
      if (++longer > 1 || !Double.isFinite(firstRow[at])) return false;
      if (cut[at] != 0 && !digits(firstRow[at]).startsWith(digits(cut[at]))) return false;
    }
    return true;
  }

  private static String digits(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().unscaledValue().toString();
  }

  /** Whether it has three decimals and four significant digits, at the least. */
  private static boolean isPrecise(double value) {
    double size = Math.abs(value);
    double scaled = size * (size >= 1 ? 100 : Math.pow(10, 2 - Math.floor(Math.log10(size))));
    return Math.abs(scaled - Math.rint(scaled)) > 1e-6;
  }

  /** Whether its readings have so many digits that two runs would seldom agree in them. */
  boolean isFine() {
    return 2 * precise > sampled && RARELY * unmoved <= sampled;
  }

  boolean isTimed() {
    return timed;
  }

  /** The hash of the name under which a store knows it by its first bytes. */
  long name() {
    return name;
  }

  /** Whether it is the last row and has no line end. */
  boolean isUnfinished(long row) {
    return unfinished && row == rows.size() - 1;
  }

  /** In a file of parts, how many rows there are up to the last of its first time; else 0. */
  long opening() {
    return opening;
  }

  /** Flags the holes that lead up to a repeat, since they have acted before too. */
  void flagHolesAmidRepeats() {
    boolean repeats = false;
    for (long row = rows.size() - 1; row >= 0; row--) {
      if (rows.values(row) != Fingerprints.HOLE) repeats = rows.has(row, RowSequence.REPEAT);
      else if (repeats && rows.has(row, RowSequence.ACTS)) rows.flag(row, RowSequence.REPEAT);
    }
  }

  /** Returns whether any row is flagged as a repeat. Call it once they are. */
  boolean findLastRepeat() {
    lastRepeat = rows.size() - 1;
    while (lastRepeat >= 0 && !rows.has(lastRepeat, RowSequence.REPEAT)) lastRepeat--;
    return lastRepeat >= 0;
  }

  /** Whether a row of the second reading is a repeat. The file may have changed since the first. */
  boolean isRepeat(long row, Fingerprints prints, int place) {
    return row <= lastRepeat
        && rows.has(row, RowSequence.REPEAT)
        && rows.values(row) == prints.values(place)
        && rows.moment(row) == prints.moment(place);
  }

  /** Whether repeats may come from this row on, even after those that the first reading saw. */
  boolean hasRepeatsFrom(long row) {
    return row <= lastRepeat || lastRepeat == rows.size() - 1;
  }

  /**
   * Whether the batch at this row of the second reading shows that the file has grown: it starts
   * after a later bookmark, or goes beyond a first reading that ended in a repeat.
   */
  boolean isOutgrown(long row, Batch batch) {
    if (row == 0 && batch.size() > 0 && batch.line(0) > line(0)) return true;
    return row + batch.size() > rows.size() && lastRepeat == rows.size() - 1;
  }

  long line(long row) {
    return lines.get(row);
  }

  @Override
  public void close() {
    rows.close();
    lines.close();
  }
}
