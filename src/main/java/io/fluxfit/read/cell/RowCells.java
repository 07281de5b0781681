package io.fluxfit.read.cell;

import io.fluxfit.read.text.NumberParser;
import io.fluxfit.read.text.Utf8;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The wanted values of one row, by slot, as stretches of bytes. It is reused for every row. */
public final class RowCells {
  private static final int ABSENT = -1;

  private byte[] line = new byte[0];
  private @Nullable String problem;
  private double[] numbers;

  /** A negative start is the complement of a place in {@link #copies}. */
  private int[] starts;

  private int[] ends;
  private byte[] copies = new byte[64];
  private int copied;

  public RowCells(int slots) {
    numbers = new double[slots];
    starts = new int[slots];
    ends = new int[slots];
    clear();
  }

  public void ensureSlot(int slot) {
    int old = starts.length;
    if (slot < old) return;
    numbers = Arrays.copyOf(numbers, 2 * slot + 8);
    starts = Arrays.copyOf(starts, numbers.length);
    ends = Arrays.copyOf(ends, numbers.length);
    clearFrom(old);
  }

  /** Sets the bytes that the places given to {@link #set} refer to. */
  public void setBuffer(byte[] bytes) {
    line = bytes;
  }

  /** Says why the row as a whole cannot be read. */
  public void reject(@Nullable String reason) {
    problem = reason;
  }

  public @Nullable String problem() {
    return problem;
  }

  /** The value if the splitter has already read it as a number; else NaN. */
  public double number(int slot) {
    return numbers[slot];
  }

  /** Starts a row in which every value is absent. */
  public void clear() {
    startRow();
    clearFrom(0);
  }

  private void clearFrom(int first) {
    for (int slot = first; slot < starts.length; slot++) set(slot, 0, ABSENT);
  }

  /** Starts a row that will set the same slots as the one before. */
  public void startRow() {
    copied = 0;
    problem = null;
  }

  public void set(int slot, int from, int to) {
    set(slot, from, to, Double.NaN);
  }

  public void set(int slot, int from, int to, double number) {
    starts[slot] = from;
    ends[slot] = to;
    numbers[slot] = number;
  }

  public void copy(int slot, byte[] text) {
    startCopy(slot, text.length);
    for (byte c : text) append(slot, c);
  }

  /** Takes a value from another row, or from another slot of its own. */
  public void take(int slot, RowCells from, int fromSlot) {
    if (from.starts[fromSlot] >= 0) {
      line = from.line;
      set(slot, from.starts[fromSlot], from.ends[fromSlot], from.numbers[fromSlot]);
      return;
    }
    copy(slot, Arrays.copyOfRange(from.copies, from.start(fromSlot), from.end(fromSlot)));
    numbers[slot] = from.numbers[fromSlot];
  }

  /** Makes one value absent. */
  public void clear(int slot) {
    set(slot, 0, ABSENT);
  }

  /** Starts a value of up to {@code room} bytes that the row does not hold as it is. */
  public void startCopy(int slot, int room) {
    if (copied + room > copies.length) copies = Arrays.copyOf(copies, 2 * (copied + room));
    set(slot, ~copied, copied);
  }

  public void append(int slot, byte c) {
    copies[copied++] = c;
    ends[slot] = copied;
  }

  /** Reads the value as a number of a format that knows only decimal points. */
  public void readPlainNumber(int slot) {
    numbers[slot] = NumberParser.plain(bytes(slot), start(slot), end(slot), (byte) '.');
  }

  public boolean has(int slot) {
    return ends[slot] != ABSENT;
  }

  public boolean isEmpty(int slot) {
    return start(slot) == end(slot);
  }

  public byte[] bytes(int slot) {
    return starts[slot] < 0 ? copies : line;
  }

  public int start(int slot) {
    return starts[slot] < 0 ? ~starts[slot] : starts[slot];
  }

  public int end(int slot) {
    return Math.max(0, ends[slot]);
  }

  public String text(int slot) {
    return Utf8.of(bytes(slot), start(slot), end(slot));
  }
}
