package io.fluxfit.ingest;

import io.fluxfit.fit.Batch;
import io.fluxfit.state.schema.Doubles;
import io.fluxfit.state.schema.SequencesRecord;
import java.util.Arrays;

/**
 * Recognises rows that were delivered twice, by their sequence numbers.
 *
 * <p>It remembers the numbers seen as runs, so rows may come out of order. A device that restarts
 * uses its numbers again, but with other readings. To notice that, it keeps a fingerprint of the
 * readings at landmarks: the first number seen, each number below 16, and eight in every doubling
 * after that. A landmark with another fingerprint starts the memory afresh.
 */
final class Deduplicator {
  /** With more gaps than this, the oldest is taken as seen. */
  private static final int MOST_RUNS = 256;

  private static final int LANDMARK_BITS = 4;

  /** Above this, numbers are times rather than counts, and do not start again. */
  private static final double LAST_LANDMARK = 1 << 30;

  private static final int RECENT = 32;
  private static final int ADJACENT_FOR_EACH_GAP = 2;

  /** The first and last number of each run, in order. */
  private double[] runs = new double[2];

  private int length;
  private double firstNumber;
  private long firstPrint;

  /** Zero where that landmark has not been seen. */
  private long[] landmarks = new long[0];

  /** The latest rows' fingerprints. They outlast a restart, which a second delivery may span. */
  private final long[] recent = new long[RECENT];

  private int nextRecent;

  /** How many numbers came next to a known one, and how many did not. */
  private long adjacent;

  private long apart;

  /** Skipped rows since the latest number, whose own numbers may not have been read. */
  private long unnumbered;

  private long missed;

  /**
   * Rises by each number that is passed over, and falls by each that then comes. It is zero unless
   * most numbers follow one another, which times do not, nor a count that several keys share.
   */
  long missed() {
    return adjacent >= ADJACENT_FOR_EACH_GAP * apart ? missed : 0;
  }

  void noteUnnumbered() {
    unnumbered++;
  }

  /** Notes a row, and returns whether it is a repeat. */
  boolean isRepeat(double number, Batch batch, int row) {
    long print = fingerprint(number, batch, row);
    for (long known : recent) if (known == print) return true;
    int landmark = landmark(number);
    if (startsAgain(number, landmark, print)) {
      length = 0;
      landmarks = new long[0];
    }
    int place = length;
    while (place > 0 && runs[place - 2] > number) place -= 2;
    if (place > 0 && number <= runs[place - 1]) return true;
    if (length == 0) {
      firstNumber = number;
      firstPrint = print;
    }
    if (landmark >= landmarks.length) landmarks = Arrays.copyOf(landmarks, landmark + 1);
    if (landmark >= 0) landmarks[landmark] = print;
    recent[nextRecent] = print;
    nextRecent = (nextRecent + 1) % RECENT;
    insert(place, number);
    return false;
  }

  private boolean startsAgain(double number, int landmark, long print) {
    if (length == 0) return false;
    if (number == firstNumber) return print != firstPrint;
    // With no room for another run, all numbers from this one up would be taken as seen.
    if (length == 2 * MOST_RUNS && number < runs[0]) return true;
    long known = landmark >= 0 && landmark < landmarks.length ? landmarks[landmark] : 0;
    return known != 0 && known != print;
  }

  /** The number's place among the landmarks, or -1. */
  private static int landmark(double number) {
    int whole = (int) number;
    if (whole != number || whole < 0 || whole > LAST_LANDMARK) return -1;
    int shift = Math.max(0, Integer.SIZE - Integer.numberOfLeadingZeros(whole) - LANDMARK_BITS);
    int leading = whole >> shift;
    return leading << shift == whole ? (shift << (LANDMARK_BITS - 1)) + leading : -1;
  }

  /**
   * Never zero. A joined row's inputs and time are left out, as they may differ the second time.
   */
  private static long fingerprint(double number, Batch batch, int row) {
    long print = mix(mix(1, number), batch.isTimed() && !batch.isJoined() ? batch.time(row) : 0);
    int count = batch.columnCount();
    for (int column = batch.isJoined() ? count - 1 : 0; column < count; column++)
      print = mix(print, batch.get(column, row));
    return print | 1;
  }

  private static long mix(long print, double value) {
    long bits = Double.doubleToLongBits(value);
    long mixed = (print ^ bits ^ (bits >>> 32)) * 0x9E3779B97F4A7C15L;
    return mixed ^ (mixed >>> 29);
  }

  private void insert(int place, double number) {
    boolean joinsEarlier = place > 0 && runs[place - 1] + 1 == number;
    boolean joinsLater = place < length && runs[place] - 1 == number;
    if (length > 0) countGap(place, number, joinsEarlier || joinsLater);
    if (joinsEarlier && joinsLater) {
      join(place);
    } else if (joinsEarlier || joinsLater) {
      runs[joinsEarlier ? place - 1 : place] = number;
    } else {
      if (length == runs.length) runs = Arrays.copyOf(runs, 2 * length);
      System.arraycopy(runs, place, runs, place + 2, length - place);
      runs[place] = number;
      runs[place + 1] = number;
      length += 2;
      if (length > 2 * MOST_RUNS) join(2);
    }
  }

  private void countGap(int place, double number, boolean follows) {
    double gap = place == length ? number - runs[length - 1] - 1 : runs[0] - number - 1;
    if (place > 0 && place < length) missed--;
    else missed += Math.max(0, (long) gap - unnumbered);
    if (follows || (gap > 0 && gap <= unnumbered)) adjacent++;
    else apart++;
    unnumbered = 0;
  }

  /** Joins the run at this place to the one before. */
  private void join(int place) {
    System.arraycopy(runs, place + 1, runs, place - 1, length - place - 1);
    length -= 2;
  }

  SequencesRecord save() {
    SequencesRecord.Builder saved = SequencesRecord.newBuilder().setRuns(Doubles.of(runs, length));
    for (long print : landmarks) saved.addLandmarks(print);
    for (long print : recent) saved.addRecent(print);
    return saved
        .setFirstNumber(firstNumber)
        .setFirstFingerprint(firstPrint)
        .setNextRecent(nextRecent)
        .setAdjacent(adjacent)
        .setApart(apart)
        .setUnnumbered(unnumbered)
        .setMissed(missed)
        .build();
  }

  void restore(SequencesRecord saved) {
    length = saved.getRuns().size() / Double.BYTES;
    if (length > 0) runs = Doubles.read(saved.getRuns(), length);
    adjacent = saved.getAdjacent();
    apart = saved.getApart();
    unnumbered = saved.getUnnumbered();
    missed = saved.getMissed();
    firstNumber = saved.getFirstNumber();
    firstPrint = saved.getFirstFingerprint();
    landmarks = new long[saved.getLandmarksCount()];
    Arrays.setAll(landmarks, saved::getLandmarks);
    Arrays.setAll(recent, saved::getRecent);
    nextRecent = saved.getNextRecent();
  }
}
