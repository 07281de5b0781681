package io.fluxfit.overlap;

import io.fluxfit.fit.Batch;
import io.fluxfit.state.BatchCodec;
import io.fluxfit.state.Fingerprints;
import java.util.Base64;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A file's last row, which had no line end and so may have been cut short. It waits in a mark until
 * the next run, which either reads it again or, with another file, learns it for good.
 *
 * @param before the values of the row before it
 * @param row its batch in Base64, which lacks the {@code serial}
 */
record LastLine(long line, long before, long values, long moment, double serial, String row) {
  private static final String SOURCE = "last line";

  /** The marks that say that no row waits. */
  static final Map<String, String> NONE = Map.of(SOURCE, "");

  static LastLine of(Batch batch, Fingerprints prints, long before, BatchCodec codec) {
    String row = Base64.getEncoder().encodeToString(codec.write(batch));
    return new LastLine(
        batch.line(0), before, prints.values(0), prints.moment(0), batch.serial(0), row);
  }

  static @Nullable LastLine in(Map<String, String> marks) {
    String mark = marks.get(SOURCE);
    if (mark == null) return null;
    String[] parts = mark.split(" ", -1);
    return new LastLine(
        Long.parseLong(parts[0]),
        Long.parseLong(parts[1]),
        Long.parseLong(parts[2]),
        Long.parseLong(parts[3]),
        Double.parseDouble(parts[4]),
        parts[5]);
  }

  Map<String, String> marks() {
    return Map.of(
        SOURCE, line + " " + before + " " + values + " " + moment + " " + serial + " " + row);
  }

  /** Its row, to be learned. A mark remembers it, since its file's bookmark stops short of it. */
  Batch learn(BatchCodec codec) {
    Batch batch = batch(codec);
    String name = name(line, values, moment);
    batch.setSerial(0, serial);
    batch.setFile(name);
    batch.setMarks(Map.of(SOURCE, "", name, "learned"));
    return batch;
  }

  private Batch batch(BatchCodec codec) {
    return codec.read(Base64.getDecoder().decode(row));
  }

  /** Whether a file goes on from its bookmark with a row that has been {@link #learn learned}. */
  static boolean wasLearned(FileRows file, Map<String, String> marks) {
    return file.rows.size() > 0
        && marks.containsKey(name(file.line(0), file.rows.values(0), file.rows.moment(0)));
  }

  private static String name(long line, long values, long moment) {
    return SOURCE + " " + line + ":" + Long.toHexString(RowSequence.identity(values, moment));
  }

  /** Whether a file, whose repeats are flagged, brings this row again, whole or as it was. */
  boolean isBroughtBy(FileRows file, BatchCodec codec) {
    RowSequence rows = file.rows;
    boolean alone = before == Fingerprints.HOLE;
    boolean resumes = rows.size() > 0 && file.line(0) == line && !rows.has(0, RowSequence.REPEAT);
    if (resumes && !alone) return true;
    // Files of one row all start on the same line, and only the row tells them apart.
    if (resumes && rows.moment(0) == moment && file.completes(FileRows.numbers(batch(codec))))
      return true;
    for (long at = 0; at < rows.size(); at++) {
      boolean equal = rows.values(at) == values;
      if (equal && (file.isFine() || (file.isTimed() && rows.moment(at) == moment))) return true;
      if (rows.isHole(at) || rows.has(at, RowSequence.REPEAT)) continue;
      if (follows(rows, at - 1) || follows(rows, at + 1)) return true;
    }
    return false;
  }

  private boolean follows(RowSequence rows, long at) {
    return rows.contains(at) && rows.has(at, RowSequence.REPEAT) && rows.values(at) == before;
  }
}
