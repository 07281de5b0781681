package io.fluxfit.engine;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import io.fluxfit.memory.Problem;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gathers each key's rows in a bucket and hands them over in one run, so that they fold as a block
 * and the key's state is fetched once. Only for when nobody listens to the order across keys.
 *
 * <p>With thousands of keys the time goes into cache misses, so a row touches only flat arrays: a
 * table of keys, and one arena that holds all buckets.
 */
final class Regrouper {
  /** 24 MB, or a tenth of a small heap. */
  private static final int MOST_VALUES =
      (int) Math.min(3 << 20, Runtime.getRuntime().maxMemory() / 10 / Double.BYTES);

  private static final int MOST_KEYS = 1 << 17;
  private static final int MOST_PROBES = 16;
  private static final int STRETCH = 256;

  /** A key gets a small bucket, and a large one once it has filled that, if there is room. */
  private static final int SMALL = 8;

  private static final int LARGE = 128;

  private final int columnCount;
  private final RunQueue runs;
  private final HeapBudget budget;

  /** The bytes by which the fits may grow from the rows in their buckets. */
  private long owed;

  /** A hash table of one more than each key's number, at most a quarter full. */
  private int[] table = new int[64];

  /** By number: the key, its fit, and where its bucket starts, is filled to, and ends. */
  private String[] keys = new String[16];

  private Slot[] slots = new Slot[16];
  private int[] starts = new int[16];
  private int[] cursors = new int[16];
  private int[] ends = new int[16];
  private int keyCount;

  /** The number of the key of each row in a stretch, if it is in its first place in the table. */
  private final int[] guesses = new int[STRETCH];

  /** Each row as the model's columns, then its time and its weight if there are any. */
  private double[] arena = new double[0];

  private int used;
  private int size;
  private boolean weighted;

  /** Whether rows have a time, which the fit may need or only report. */
  private boolean stamped;

  private long arrival;

  Regrouper(Problem problem, HeapBudget budget, Consumer<Slot> onChange) {
    this.budget = budget;
    columnCount = problem.model.columns().size();
    runs = new RunQueue(problem, onChange);
  }

  private int width() {
    return columnCount + (stamped ? 1 : 0) + (weighted ? 1 : 0);
  }

  /** Takes rows while they are sound and of known keys, and returns the first that it leaves. */
  int addAll(Map<String, Slot> known, Batch batch, int from) {
    if (batch.isWeighted() != weighted || batch.isStamped() != stamped) flush();
    if (!budget.admitsGrowth(owed)) flush();
    stamped = batch.isStamped();
    weighted = batch.isWeighted();
    arrival = batch.arrival();
    // A new key may end the call at any row, so stretches start short.
    int row = from;
    for (int length = 1; row < batch.size(); length = Math.min(STRETCH, 4 * length)) {
      int first = row;
      int end = Math.min(batch.size(), row + length);
      guess(batch, first, end);
      while ((row = fill(batch, row, first, end)) < end) {
        String key = batch.key(row);
        int number = key == null ? -1 : find(key);
        if (number >= 0 && cursors[number] == ends[number]) empty(number);
        else if (number >= 0 || key == null || key.isEmpty() || !open(known.get(key))) {
          // It goes straight to its fit, which numbers and fades all rows but filtered ones in
          // order.
          if (number >= 0 && batch.skipped(row) != Skip.FILTERED) {
            offer(number);
            runs.drain();
          }
          return row;
        }
      }
    }
    runs.drain();
    return row;
  }

  /** Nothing here waits for a load, so the cache misses of many rows overlap. */
  private void guess(Batch batch, int from, int to) {
    for (int row = from; row < to; row++) guesses[row - from] = Objects.hashCode(batch.key(row));
    for (int i = 0; i < to - from; i++) guesses[i] = Math.max(0, table[home(guesses[i])] - 1);
  }

  /** The common case. It calls nothing large, so that the JIT has it ready early. */
  @SuppressWarnings("ReferenceEquality") // The same instance spares a look into the key.
  private int fill(Batch batch, int from, int firstGuessed, int to) {
    double[] values = arena;
    int row = from;
    for (; row < to; row++) {
      String key = batch.key(row);
      if (key == null) break;
      int number = guesses[row - firstGuessed];
      if (number >= keyCount || keys[number] != key) number = find(key);
      if (number < 0 || cursors[number] == ends[number] || batch.skipped(row) != null) break;
      int at = cursors[number];
      double sum = 0;
      for (int column = 0; column < columnCount; column++) {
        double value = batch.get(column, row);
        values[at++] = value;
        sum += value;
      }
      // A row with a gap is better counted where its line is known.
      if (Double.isNaN(sum)) break;
      if (stamped) values[at++] = batch.stamp(row);
      if (weighted) values[at++] = batch.weight(row);
      cursors[number] = at;
    }
    size += row - from;
    return row;
  }

  /** The key's number. If it has none: minus one less a free place, or less if none is near. */
  private int find(String key) {
    int place = home(key.hashCode());
    for (int probes = 0; probes < MOST_PROBES; probes++) {
      int number = table[place] - 1;
      if (number < 0) return ~place;
      if (key.equals(keys[number])) return number;
      place = (place + 1) & (table.length - 1);
    }
    return Integer.MIN_VALUE;
  }

  private int home(int hash) {
    return (hash * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(table.length - 1);
  }

  private boolean open(@Nullable Slot slot) {
    if (slot == null) return false;
    long growth = budget.growth(slot, SMALL);
    // Near the end of the heap, the engine weighs a growing fit after each row.
    if (growth > 0 && !budget.admitsKeys()) return false;
    if (keyCount == MOST_KEYS || !hasRoom(SMALL) || !budget.admitsGrowth(owed + growth)) flush();
    if (keyCount == keys.length) grow();
    if (!enter(slot.name, keyCount)) return false;
    keys[keyCount] = slot.name;
    slots[keyCount] = slot;
    owed += growth;
    allot(keyCount++, SMALL);
    return true;
  }

  private boolean enter(String key, int number) {
    int place = ~find(key);
    if (place < table.length) table[place] = number + 1;
    return place < table.length;
  }

  private void grow() {
    int room = 2 * keys.length;
    keys = Arrays.copyOf(keys, room);
    slots = Arrays.copyOf(slots, room);
    starts = Arrays.copyOf(starts, room);
    cursors = Arrays.copyOf(cursors, room);
    ends = Arrays.copyOf(ends, room);
    table = new int[4 * room];
    boolean entered = true;
    for (int number = 0; number < keyCount; number++) entered &= enter(keys[number], number);
    if (!entered) flush();
  }

  private boolean hasRoom(int rows) {
    return used + rows * width() <= MOST_VALUES;
  }

  private void allot(int number, int rows) {
    starts[number] = used;
    cursors[number] = used;
    used += rows * width();
    ends[number] = used;
    if (used > arena.length) arena = Arrays.copyOf(arena, Math.min(MOST_VALUES, 8 * used));
  }

  private void empty(int number) {
    offer(number);
    if (ends[number] - starts[number] == LARGE * width() || !hasRoom(LARGE)) return;
    long more = budget.growth(slots[number], LARGE) - budget.growth(slots[number], SMALL);
    if (!budget.admitsGrowth(owed + more)) return;
    owed += more;
    allot(number, LARGE);
  }

  /** How many rows wait. */
  int size() {
    return size + runs.size();
  }

  boolean isLive() {
    return arrival > 0;
  }

  /** Hands over every row that waits, and forgets the keys. */
  void flush() {
    if (keyCount == 0) return;
    for (int number = 0; number < keyCount; number++) offer(number);
    runs.drain();
    Arrays.fill(table, 0);
    Arrays.fill(slots, 0, keyCount, null);
    keyCount = 0;
    used = 0;
    owed = 0;
  }

  /** Flushes, and gives the arena's room back for the results. */
  void release() {
    flush();
    arena = new double[0];
  }

  private void offer(int number) {
    int width = width();
    int start = starts[number];
    int count = (cursors[number] - start) / width;
    if (count == 0) return;
    cursors[number] = start;
    size -= count;
    Batch run = runs.add(slots[number], count);
    run.setArrival(arrival);
    for (int column = 0; column < columnCount; column++) {
      double[] values = run.column(column);
      for (int row = 0; row < count; row++) values[row] = arena[start + row * width + column];
    }
    for (int row = 0; stamped && row < count; row++)
      run.setTime(row, arena[start + row * width + columnCount]);
    for (int row = 0; weighted && row < count; row++)
      run.setWeight(row, arena[start + (row + 1) * width - 1]);
  }
}
