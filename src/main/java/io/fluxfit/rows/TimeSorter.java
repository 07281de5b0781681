package io.fluxfit.rows;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import io.fluxfit.format.InputException;
import io.fluxfit.formula.Model;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Puts the rows of some sources into the order of their times, by an external merge sort. Among
 * rows of one time, parts with a target come last, and the rest keep their order. A row that has no
 * time stays beside the one before it.
 */
public final class TimeSorter implements AutoCloseable {
  private static final int MOST_FILES = 128;
  private static final int BATCH_VALUES = 1 << 16;

  /** What a batch has for a row beside its columns, and a {@link SortedRow} in a list. */
  private static final int EXTRA_BYTES = 24;

  private static final int SORTED_ROW_BYTES = 60;

  // The bits of a rank, from the top: a target, the source, and the row's place in it.
  static final long HAS_TARGET = 1L << 62;
  private static final int PLACE_BITS = 42;
  private static final long LAST_PLACE = (1L << PLACE_BITS) - 1;

  private final List<String> columns;
  private final int target;
  private final long mostBytes;
  private final List<@Nullable String> origins = new ArrayList<>();
  private final List<SpillFile> files = new ArrayList<>();
  private final Map<String, String> marks = new TreeMap<>();

  /** The batches that came in order, as most do, and the rows of the others. */
  private final List<HeldBatch> ordered = new ArrayList<>();

  private final List<SortedRow> held = new ArrayList<>();

  /** Has no rows, but the marks on the columns. */
  private final Batch kinds = new Batch(0, 0);

  private long heldBytes;
  private long rowCount;
  private @Nullable List<String> partRule;

  private boolean newestFirst;
  private long place;
  private double time;
  private @Nullable Copies copies;

  private @Nullable Iterator<SortedRow> sorted;
  private long batches;

  public TimeSorter(Model model) {
    this(model, room(Runtime.getRuntime().maxMemory()));
  }

  /** A sixteenth of the heap, up to 512 MiB; of a small one, an eighth. */
  private static long room(long heap) {
    return Math.max(Math.min(32 << 20, heap / 8), Math.min(512 << 20, heap / 16));
  }

  TimeSorter(Model model, long mostBytes) {
    this.mostBytes = mostBytes;
    columns = model.columns();
    target = model.places()[model.inReadingOrder().columns().size() - 1];
  }

  /**
   * Goes on to another source.
   *
   * @param origin its name, if messages are to give it
   * @param backwards whether it runs newest first, so that rows of one time are reversed too
   */
  public void begin(@Nullable String origin, boolean backwards) {
    origins.add(origin);
    newestFirst = backwards;
    place = 0;
    time = backwards ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
  }

  /** Takes the source's next batch for good, and never calls its receipt. */
  public synchronized void add(Batch batch) {
    Map.Entry<String, String> position = batch.position();
    if (position != null) marks.put(position.getKey(), position.getValue());
    if (batch.partRule() != null) partRule = batch.partRule();
    kinds.markLike(batch);
    long source = (long) (origins.size() - 1) << PLACE_BITS;
    HeldBatch rows =
        new HeldBatch(
            batch,
            partRule == null ? -1 : target,
            source | (newestFirst ? LAST_PLACE - place : place),
            newestFirst ? -1 : 1,
            time);
    place += batch.size();
    rowCount += batch.size();
    int values = columns.size() + batch.operandCount();
    heldBytes += batch.capacity() * (Double.BYTES * (long) values + EXTRA_BYTES);
    if (passOver(rows)) {
      ordered.add(rows);
    } else {
      rows.forEach(held::add);
      heldBytes += (long) batch.size() * SORTED_ROW_BYTES;
    }
    if (heldBytes > mostBytes) spill();
  }

  /** Notes the time of the last of these rows, and returns whether they are in order. */
  private boolean passOver(HeldBatch rows) {
    boolean inOrder = true;
    long rank = -1;
    for (SortedRow row : rows) {
      inOrder &= rank < 0 || SortedRow.compare(time, rank, row) < 0;
      time = row.time();
      rank = row.rank();
    }
    return inOrder;
  }

  /** Has it mark the rows as repeated that an earlier source has too. */
  public void markCopies() {
    copies = new Copies();
  }

  /** How far the sources have been read, by the positions of their batches. */
  public Map<String, String> marks() {
    return marks;
  }

  private void spill() {
    try {
      SpillFile file =
          new SpillFile(columns.size(), merged(files.size() < MOST_FILES ? List.of() : files));
      if (files.size() == MOST_FILES) closeFiles();
      files.add(file);
    } catch (IOException failure) {
      throw noRoom(failure);
    }
    letGo();
    heldBytes = 0;
  }

  private static InputException noRoom(IOException failure) {
    return new InputException(
        "cannot sort the rows by time in %s: %s; -Djava.io.tmpdir in JAVA_OPTS names another folder"
            .formatted(System.getProperty("java.io.tmpdir"), failure.getMessage()));
  }

  /** The rows in the heap and in these files, in one order. */
  private Iterator<SortedRow> merged(List<SpillFile> spilled) {
    List<Iterator<SortedRow>> runs = new ArrayList<>(spilled);
    Collections.sort(held);
    runs.add(held.iterator());
    for (HeldBatch batch : ordered) runs.add(batch.iterator());
    // So each batch can be collected as soon as its last row is taken.
    ordered.clear();
    return new MergedRows(runs);
  }

  private void letGo() {
    ordered.clear();
    held.clear();
  }

  /**
   * The next rows, or null at the end. No place in a source says how far they have come, so the
   * last batch has the {@link #marks}, and ids keep a second attempt from learning the others
   * twice.
   */
  public synchronized @Nullable Batch next() {
    if (sorted == null) sorted = merged(files);
    if (!sorted.hasNext()) return null;
    int most = Math.max(1, BATCH_VALUES / columns.size());
    Batch batch = new Batch(columns, (int) Math.min(most, rowCount));
    while (batch.size() < most && sorted.hasNext()) copy(sorted.next(), batch);
    batch.setArrival(0);
    // A program may call the receipt of any batch that an input gives it.
    batch.setReceipt((accepted, skipped) -> {});
    batch.markLike(kinds);
    if (partRule != null) batch.setPartRule(partRule);
    if (!marks.isEmpty()) batch.setId("sorted " + digest() + " " + batches++);
    if (!sorted.hasNext()) batch.setMarks(marks);
    return batch;
  }

  private UUID digest() {
    return UUID.nameUUIDFromBytes(marks.toString().getBytes(StandardCharsets.UTF_8));
  }

  private void copy(SortedRow from, Batch into) {
    int row = into.size();
    into.addRow(from.batch(), from.row());
    if (row == 0) into.setFirstLine(from.line());
    into.setLineOffset(row, (int) (from.line() - into.line(0)));
    int source = (int) ((from.rank() & ~HAS_TARGET) >>> PLACE_BITS);
    String origin = origins.get(source);
    if (origin != null) into.setOrigin(row, origin);
    String detail = into.skipped(row) == null ? null : from.batch().detail(from.row());
    if (detail != null) into.explain(row, detail);
    if (copies != null && origins.size() > 1 && copies.isCopy(into, row, source))
      into.skip(row, Skip.REPEATED);
  }

  private void closeFiles() throws IOException {
    for (SpillFile file : files) file.close();
    files.clear();
  }

  /** Deletes its files. Any thread may call it. */
  @Override
  public synchronized void close() {
    sorted = Collections.emptyIterator();
    letGo();
    try {
      closeFiles();
    } catch (IOException failure) {
      throw noRoom(failure);
    }
  }
}
