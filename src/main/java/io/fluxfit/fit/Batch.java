package io.fluxfit.fit;

import io.fluxfit.linalg.Vectors;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive rows of a source, by column, in the order of {@code Model.columns()}.
 *
 * <p>A source fills it, hands it over and may fill it again once its {@link Receipt} is called.
 * Without a receipt, a source that feeds a session may take turns with four batches or more. Rows
 * that the source could not use stay in it, marked by {@link #skip}, so that they are numbered and
 * counted with the rest. NaN is a missing value. Keys, times, weights and sequence numbers are
 * optional, but where one row has them every row must.
 */
public final class Batch {
  private static final int MOST_DETAILS = 8;
  private static final Skip[] REASONS = Skip.values();
  private static final double[][] NO_OPERANDS = {};
  private static final double[] NO_TIMES = {};

  /** Tells a source what became of its batch. */
  @FunctionalInterface
  public interface Receipt {
    /** Every row is learned or counted as skipped, and where state is kept, it is on disk. */
    void acknowledge(int accepted, int skipped);

    /** A batch with this {@link Batch#id} was acknowledged before, with these counts. */
    default void repeat(int accepted, int skipped) {
      acknowledge(accepted, skipped);
    }

    /** Comes just before either of those, with the skipped rows by reason. */
    default void skipped(Map<Skip, Integer> reasons) {}
  }

  private final double[][] columns;
  private @Nullable List<String> names;
  private @Nullable String @Nullable [] keys;
  private double @Nullable [] times;
  private double @Nullable [] stamps;
  private double @Nullable [] serials;

  /** The array of the times or stamps that it had before it was cleared. */
  private double[] spareTimes = NO_TIMES;

  private double @Nullable [] weights;
  private double @Nullable [] sequences;
  private double[][] operands = NO_OPERANDS;
  private @Nullable List<String> partRule;
  private byte @Nullable [] runMarks;
  private @Nullable String @Nullable [] origins;
  private final BitSet dates = new BitSet();
  private final BitSet durations = new BitSet();
  private boolean joined;
  private byte @Nullable [] skips;
  private int @Nullable [] lineOffsets;
  private @Nullable Map<Integer, String> details;
  private int size;
  private int capacity;
  private long firstLine;
  private long arrival;
  private double arrivalSeconds = Double.NaN;
  private boolean arrivalGiven;
  private boolean provisional;
  private boolean backlog;
  private @Nullable String id;
  private Map.@Nullable Entry<String, String> position;
  private Map<String, String> marks = Map.of();
  private @Nullable String file;
  private @Nullable Receipt receipt;

  /** An empty batch with room for {@code capacity} rows; it grows as needed. */
  public Batch(int columnCount, int capacity) {
    this.capacity = Math.max(1, capacity);
    columns = Vectors.matrix(columnCount, this.capacity);
  }

  /** The same with named columns, which a fit finds by their names in any order. */
  public Batch(List<String> columnNames, int capacity) {
    this(columnNames.size(), capacity);
    names = List.copyOf(columnNames);
  }

  /** A batch over these equally long columns, which are not copied. */
  public static Batch of(double[]... columns) {
    if (columns.length == 0) throw new IllegalArgumentException("a batch needs columns");
    Batch batch = new Batch(columns.length, 1);
    batch.size = columns[0].length;
    batch.capacity = Math.max(1, batch.size);
    for (int column = 0; column < columns.length; column++) {
      if (columns[column].length != batch.size)
        throw new IllegalArgumentException("the columns differ in length");
      if (batch.size > 0) batch.columns[column] = columns[column];
    }
    return batch;
  }

  /**
   * A view of the same rows with other columns, valid while this batch is unchanged.
   *
   * @param sources for each column, its place here; a negative one gives NaN
   */
  public Batch select(int[] sources, int columnCount) {
    Batch view = new Batch(columnCount, 1);
    for (int column = 0; column < columnCount; column++) {
      view.columns[column] = sources[column] < 0 ? new double[capacity] : columns[sources[column]];
      if (sources[column] < 0) Arrays.fill(view.columns[column], Double.NaN);
      if (sources[column] >= 0 && holdsDates(sources[column])) view.markDates(column);
      if (sources[column] >= 0 && holdsDurations(sources[column])) view.markDurations(column);
    }
    view.size = size;
    view.capacity = capacity;
    view.keys = keys;
    view.times = times;
    view.stamps = stamps;
    view.serials = serials;
    view.operands = operands;
    view.partRule = partRule;
    view.runMarks = runMarks;
    view.origins = origins;
    view.weights = weights;
    view.sequences = sequences;
    view.joined = joined;
    view.skips = skips;
    view.lineOffsets = lineOffsets;
    view.details = details;
    view.firstLine = firstLine;
    view.arriveWith(this);
    return view;
  }

  /** A copy of everything but the receipt, which stays valid when this batch is filled again. */
  public Batch copy() {
    Batch copy = new Batch(columns.length, size);
    copy.append(this);
    copy.names = names;
    copy.joined = joined;
    copy.provisional = provisional;
    copy.id = id;
    copy.position = position;
    copy.marks = marks;
    copy.file = file;
    return copy;
  }

  private void arriveWith(Batch other) {
    arrival = other.arrival;
    arrivalSeconds = other.arrivalSeconds;
    arrivalGiven = other.arrivalGiven;
    backlog = other.backlog;
  }

  /** Empties it and keeps the room for its columns. */
  public void clear() {
    size = 0;
    if (isStamped()) spareTimes = Objects.requireNonNull(times != null ? times : stamps);
    keys = null;
    times = null;
    stamps = null;
    serials = null;
    operands = NO_OPERANDS;
    partRule = null;
    runMarks = null;
    origins = null;
    weights = null;
    sequences = null;
    dates.clear();
    durations.clear();
    joined = false;
    skips = null;
    lineOffsets = null;
    details = null;
    id = null;
    position = null;
    marks = Map.of();
    file = null;
    receipt = null;
    firstLine = 0;
    arrival = 0;
    arrivalSeconds = Double.NaN;
    arrivalGiven = false;
    provisional = false;
    backlog = false;
  }

  /** Adds a row and returns its index. Unless it is skipped, every column must then be set. */
  public int addRow() {
    if (size == capacity) grow(2 * capacity);
    return size++;
  }

  /** Adds the rows of the next batch from the same source, and takes on its arrival. */
  public void append(Batch next) {
    if (size == 0) firstLine = next.firstLine;
    arriveWith(next);
    markLike(next);
    for (int from = 0; from < next.size; from++) {
      int row = size;
      addRow(next, from);
      String detail = next.detail(from);
      if (detail != null) explain(row, detail);
      setLineOffset(row, (int) (next.line(from) - firstLine));
    }
  }

  /** Adds a copy of another batch's row, without its line and detail. */
  public void addRow(Batch source, int from) {
    if (source.columns.length != columns.length)
      throw new IllegalArgumentException("the batches differ in their number of columns");
    int row = addRow();
    for (int column = 0; column < columns.length; column++)
      set(column, row, source.get(column, from));
    if (source.keys != null) setKey(row, source.keys[from]);
    if (source.times != null) setTime(row, source.times[from]);
    if (source.stamps != null) setStamp(row, source.stamps[from]);
    if (source.serials != null) setSerial(row, source.serials[from]);
    if (source.partRule != null) partRule = source.partRule;
    for (int i = 0; i < source.operands.length; i++) setOperand(i, row, source.operands[i][from]);
    Boolean inside = source.inRun(from);
    if (inside != null) setInRun(row, inside);
    if (source.origins != null) setOrigin(row, source.origins[from]);
    if (source.weights != null) setWeight(row, source.weights[from]);
    if (source.sequences != null) setSequence(row, source.sequences[from]);
    Skip reason = source.skipped(from);
    if (reason != null) skip(row, reason);
  }

  /** Adds so many rows, as {@link #addRow} would. */
  public void addRows(int count) {
    size += count;
    if (size > capacity) grow(Math.max(size, 2 * capacity));
  }

  private void grow(int room) {
    capacity = room;
    for (int column = 0; column < columns.length; column++)
      columns[column] = Arrays.copyOf(columns[column], room);
    if (keys != null) keys = Arrays.copyOf(keys, room);
    if (times != null) times = Arrays.copyOf(times, room);
    if (stamps != null) stamps = Arrays.copyOf(stamps, room);
    if (serials != null) serials = Arrays.copyOf(serials, room);
    for (int i = 0; i < operands.length; i++) operands[i] = Arrays.copyOf(operands[i], room);
    if (runMarks != null) runMarks = Arrays.copyOf(runMarks, room);
    if (origins != null) origins = Arrays.copyOf(origins, room);
    if (weights != null) weights = Arrays.copyOf(weights, room);
    if (sequences != null) sequences = Arrays.copyOf(sequences, room);
    if (skips != null) skips = Arrays.copyOf(skips, room);
    if (lineOffsets != null) lineOffsets = Arrays.copyOf(lineOffsets, room);
  }

  /** The number of rows, skipped ones included. */
  public int size() {
    return size;
  }

  /** The number of rows that it has room for. */
  public int capacity() {
    return capacity;
  }

  /** The number of columns. */
  public int columnCount() {
    return columns.length;
  }

  /** The names of its columns, if it was given them. */
  public @Nullable List<String> columnNames() {
    return names;
  }

  /** A column's own array, of which the first {@link #size} values count. */
  public double[] column(int column) {
    return columns[column];
  }

  /** One value. */
  public double get(int column, int row) {
    return columns[column][row];
  }

  /** Sets one value. */
  public void set(int column, int row, double value) {
    columns[column][row] = value;
  }

  /** Says that a column's values are seconds since 1970, so that pictures show them as dates. */
  public void markDates(int column) {
    dates.set(column);
  }

  /** Whether {@link #markDates} was called for this column. */
  public boolean holdsDates(int column) {
    return dates.get(column);
  }

  /** Takes on another batch's marks of dates and durations. */
  public void markLike(Batch other) {
    dates.or(other.dates);
    durations.or(other.durations);
  }

  /** Says that a column's values are lengths of time, in seconds. */
  public void markDurations(int column) {
    durations.set(column);
  }

  /** Whether {@link #markDurations} was called for this column. */
  public boolean holdsDurations(int column) {
    return durations.get(column);
  }

  /** Sets the key. In a batch with keys, a row whose key is null or empty counts as missing. */
  public void setKey(int row, @Nullable String key) {
    if (keys == null) keys = new String[capacity];
    keys[row] = key;
  }

  /** Whether its rows have keys. */
  public boolean isKeyed() {
    return keys != null;
  }

  /** The row's key, if it has one. */
  public @Nullable String key(int row) {
    return keys == null ? null : keys[row];
  }

  /** Sets when the row was measured, in seconds since 1970. */
  public void setTime(int row, double seconds) {
    if (times == null) times = roomForTimes();
    times[row] = seconds;
  }

  private double[] roomForTimes() {
    double[] room = spareTimes;
    spareTimes = NO_TIMES;
    if (room.length != capacity) return new double[capacity];
    Arrays.fill(room, 0);
    return room;
  }

  /**
   * When the row was measured, or else when it arrived, in seconds since 1970; NaN if neither is
   * known.
   */
  public double time(int row) {
    return times != null ? times[row] : arrivalSeconds;
  }

  /** Whether its rows say when they were measured. */
  public boolean isTimed() {
    return times != null;
  }

  /** Sets a time that only events use. Unlike a missing time, NaN does not cost the row. */
  public void setStamp(int row, double seconds) {
    if (stamps == null) stamps = roomForTimes();
    stamps[row] = seconds;
  }

  /** The row's time or stamp, as its source gave it; NaN if it gave neither. */
  public double stamp(int row) {
    return times != null ? times[row] : stamps != null ? stamps[row] : Double.NaN;
  }

  /** Whether its rows have times or stamps. */
  public boolean isStamped() {
    return times != null || stamps != null;
  }

  /** Sets what tells a row of a file from others of equal values, where it has no time. */
  public void setSerial(int row, double serial) {
    if (serials == null) serials = new double[capacity];
    serials[row] = serial;
  }

  /** Whether {@link #setSerial} was called. */
  public boolean hasSerials() {
    return serials != null;
  }

  /** The row's time, or else its serial, or else NaN. */
  public double serial(int row) {
    return times != null ? times[row] : serials != null ? serials[row] : Double.NaN;
  }

  /** Says whether the row meets the condition of a run. Rows that cannot tell leave it unsaid. */
  public void setInRun(int row, boolean inside) {
    if (runMarks == null) runMarks = new byte[capacity];
    runMarks[row] = (byte) (inside ? 1 : -1);
  }

  /** What {@link #setInRun} said of this row, or null. */
  public @Nullable Boolean inRun(int row) {
    return (runMarks == null || runMarks[row] == 0) ? null : runMarks[row] > 0;
  }

  /** Whether {@link #setInRun} was called. */
  public boolean marksRuns() {
    return runMarks != null;
  }

  /**
   * For readers: says that its rows are parts of rows, and how to filter and weigh those once they
   * are whole. The fit's join or average reads the rule, and the operands that go with it.
   */
  public void setPartRule(List<String> rule) {
    partRule = rule;
  }

  /** What {@link #setPartRule} was given. */
  public @Nullable List<String> partRule() {
    return partRule;
  }

  /** Sets a value that the {@link #partRule} reads. */
  public void setOperand(int operand, int row, double value) {
    for (int known = operands.length; known <= operand; known++) {
      operands = Arrays.copyOf(operands, known + 1);
      operands[known] = new double[capacity];
    }
    operands[operand][row] = value;
  }

  /** A value that the {@link #partRule} reads; NaN if no row has it. */
  public double operand(int operand, int row) {
    return operand < operands.length ? operands[operand][row] : Double.NaN;
  }

  /** How many operands its rows have. */
  public int operandCount() {
    return operands.length;
  }

  /** Sets the weight, as one over the variance. */
  public void setWeight(int row, double weight) {
    if (weights == null) weights = new double[capacity];
    weights[row] = weight;
  }

  /** Whether its rows have weights. */
  public boolean isWeighted() {
    return weights != null;
  }

  /** The row's weight. */
  public double weight(int row) {
    return weights == null ? 1 : weights[row];
  }

  /** Sets the number by which a repeat of this row is recognised within its key. */
  public void setSequence(int row, double sequence) {
    if (sequences == null) sequences = new double[capacity];
    sequences[row] = sequence;
  }

  /** The row's sequence number, or NaN. */
  public double sequence(int row) {
    return sequences == null ? Double.NaN : sequences[row];
  }

  /** Whether {@link #markJoined} was called. */
  public boolean isJoined() {
    return joined;
  }

  /** Says that a row's inputs come from other messages than its target and sequence number. */
  public void markJoined() {
    joined = true;
  }

  /** Marks a row that is not to be learned. The first reason given for a row stands. */
  public void skip(int row, Skip reason) {
    if (skips == null) skips = new byte[capacity];
    // A row between runs still ends one, which its repeat must not do again.
    if (skips[row] == 0 || (reason == Skip.REPEATED && skipped(row) == Skip.BETWEEN_RUNS))
      skips[row] = (byte) (reason.ordinal() + 1);
  }

  /** Why the source marked this row, or null. */
  public @Nullable Skip skipped(int row) {
    return skips == null || skips[row] == 0 ? null : REASONS[skips[row] - 1];
  }

  /** Whether no row is marked, weighted or numbered. */
  public boolean isPlain() {
    return skips == null && weights == null && sequences == null && runMarks == null;
  }

  /** Whether its rows have sequence numbers. */
  public boolean isSequenced() {
    return sequences != null;
  }

  /** Whether {@link #explain} would still keep a detail, which only the first few rows get. */
  public boolean wantsDetail() {
    return details == null || details.size() < MOST_DETAILS;
  }

  /** Says what is wrong with a row, such as {@code 'E#R' in y is not a number}. */
  public void explain(int row, String detail) {
    if (details == null) details = new HashMap<>();
    if (wantsDetail()) details.putIfAbsent(row, detail);
  }

  /** What the source said is wrong with this row, or null. */
  public @Nullable String detail(int row) {
    return details == null ? null : details.get(row);
  }

  /** Sets the line of the source, from 1, that line offsets count from. */
  public void setFirstLine(long line) {
    firstLine = line;
  }

  /**
   * Sets how many lines after the first line this row starts. Call it for every row or for none.
   */
  public void setLineOffset(int row, int offset) {
    if (lineOffsets == null) {
      if (offset == row) return;
      lineOffsets = new int[capacity];
      for (int earlier = 0; earlier < row; earlier++) lineOffsets[earlier] = earlier;
    }
    lineOffsets[row] = offset;
  }

  /** The line on which the row starts, or 0 where the source has no lines. */
  public long line(int row) {
    return firstLine == 0 ? 0 : firstLine + (lineOffsets == null ? row : lineOffsets[row]);
  }

  /** Names the file that a row is from, for messages about a source of several. */
  public void setOrigin(int row, @Nullable String name) {
    if (origins == null) origins = new String[capacity];
    origins[row] = name;
  }

  /** What {@link #setOrigin} was given. */
  public @Nullable String origin(int row) {
    return origins == null ? null : origins[row];
  }

  /** Where the row stands, such as {@code b.csv line 7}; null where the source has no lines. */
  public @Nullable String place(int row) {
    if (line(row) == 0) return null;
    return (origin(row) == null ? "" : origin(row) + " ") + "line " + line(row);
  }

  /**
   * Marks it as live: when it arrived, in milliseconds since 1970. With 0 it is not live, as a file
   * is not: its rows have no time of arrival, and their keys neither turn stale nor expire.
   */
  public void setArrival(long epochMillis) {
    arrival = epochMillis;
    arrivalSeconds = epochMillis > 0 ? epochMillis / 1e3 : Double.NaN;
    arrivalGiven = true;
  }

  /** Sets when it arrived, unless {@link #setArrival} was called. Here 0 is a time like any. */
  public void setDefaultArrival(long epochMillis) {
    if (arrivalGiven) return;
    // A virtual clock starts at 0, which as an arrival would say that the batch is not live.
    arrival = Math.max(1, epochMillis);
    arrivalSeconds = epochMillis / 1e3;
  }

  /** Whether {@link #setArrival} has marked it as live. */
  public boolean isMarkedLive() {
    return arrivalGiven && arrival > 0;
  }

  /** When it arrived, in milliseconds since 1970; 0 if its source is not live. */
  public long arrival() {
    return arrival;
  }

  /**
   * Says that its source is away, or has yet to catch up with rows that were sent earlier. No key
   * expires until a batch comes without this mark. Either batch may be empty.
   */
  public void markBacklog() {
    backlog = true;
  }

  /** Whether {@link #markBacklog} was called. */
  public boolean isBacklog() {
    return backlog;
  }

  /**
   * Sets how far a source has been read once this batch is learned, as its name and a mark. A store
   * keeps the latest mark of each source; what a mark means is the source's own affair.
   */
  public void setPosition(Map.Entry<String, String> newPosition) {
    position = newPosition;
  }

  /** How far the source has been read with this batch, if it can be resumed. */
  public Map.@Nullable Entry<String, String> position() {
    return position;
  }

  /** Sets more marks to store in one commit with its rows, by source. Empty text removes one. */
  public void setMarks(Map<String, String> newMarks) {
    marks = newMarks;
  }

  /** What {@link #setMarks} was given. */
  public Map<String, String> marks() {
    return marks;
  }

  /** Says which file it is from, so that a store keeps a fingerprint of each row. */
  public void setFile(String name) {
    file = name;
  }

  /** What {@link #setFile} was given. */
  public @Nullable String file() {
    return file;
  }

  /** Marks it as one that its source will give again, such as a last line with no line end. */
  public void setProvisional() {
    provisional = true;
  }

  /** Whether it is to be learned but not saved: state is saved before it, and never after. */
  public boolean isProvisional() {
    return provisional;
  }

  /** Names it, so that a session learns it only once however often it is sent. */
  public void setId(String newId) {
    id = newId;
  }

  /** Its name, if it has one. */
  public @Nullable String id() {
    return id;
  }

  /** Sets whom to tell when the batch is done. */
  public void setReceipt(Receipt newReceipt) {
    receipt = newReceipt;
  }

  /** Whom to tell when the batch is done. */
  public @Nullable Receipt receipt() {
    return receipt;
  }
}
