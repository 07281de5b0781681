package io.fluxfit.rows;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sorted rows in a temporary file, which are written once and then read once. */
final class SpillFile implements Iterator<SortedRow>, AutoCloseable {
  private static final Skip[] REASONS = Skip.values();
  private static final int BLOCK_BYTES = 1 << 16;

  // What a row has beside its columns.
  private static final int KEYED = 1;
  private static final int TIMED = 2;
  private static final int STAMPED = 4;
  private static final int SERIAL = 8;
  private static final int WEIGHTED = 16;
  private static final int SEQUENCED = 32;
  private static final int IN_RUN = 64;
  private static final int OUT_OF_RUN = 128;

  private final int columns;
  private final FileChannel file;
  private final Map<String, Integer> textsWritten = new HashMap<>();
  private final List<String> textsRead = new ArrayList<>();

  /** Whole rows. In the file, its length comes before each block. */
  private ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);

  private Batch rows;
  private long left;

  SpillFile(int columns, Iterator<SortedRow> sorted) throws IOException {
    this.columns = columns;
    rows = new Batch(columns, 1);
    file =
        FileChannel.open(Files.createTempFile("fluxfit-", ".sort"), READ, WRITE, DELETE_ON_CLOSE);
    try {
      for (block.putInt(0); sorted.hasNext(); left++) write(sorted.next());
      flush();
      file.position(0);
      block.limit(0);
    } catch (IOException | RuntimeException failure) {
      file.close();
      throw failure;
    }
  }

  private void write(SortedRow sorted) throws IOException {
    Batch batch = sorted.batch();
    int row = sorted.row();
    Skip reason = batch.skipped(row);
    String key = batch.key(row);
    String detail = reason == null ? null : batch.detail(row);
    int most =
        100 + Double.BYTES * (columns + batch.operandCount()) + 2 * (length(key) + length(detail));
    if (block.remaining() < most) flush();
    if (block.remaining() < most) block = ByteBuffer.allocate(2 * most).putInt(0);
    int flags = flags(batch, row);
    block.putDouble(sorted.time()).putLong(sorted.rank()).putLong(sorted.line());
    block.put((byte) flags).put((byte) (reason == null ? -1 : reason.ordinal()));
    for (int column = 0; column < columns; column++) block.putDouble(batch.get(column, row));
    if ((flags & KEYED) != 0) writeText(key);
    if ((flags & (TIMED | STAMPED)) != 0) block.putDouble(batch.stamp(row));
    if ((flags & SERIAL) != 0) block.putDouble(batch.serial(row));
    if ((flags & WEIGHTED) != 0) block.putDouble(batch.weight(row));
    if ((flags & SEQUENCED) != 0) block.putDouble(batch.sequence(row));
    if (reason != null) writeText(detail);
    block.putInt(batch.operandCount());
    for (int i = 0; i < batch.operandCount(); i++) block.putDouble(batch.operand(i, row));
  }

  private static int flags(Batch batch, int row) {
    Boolean inRun = batch.inRun(row);
    return (batch.isKeyed() ? KEYED : 0)
        | (batch.isTimed() ? TIMED : batch.isStamped() ? STAMPED : 0)
        | (batch.hasSerials() ? SERIAL : 0)
        | (batch.isWeighted() ? WEIGHTED : 0)
        | (batch.isSequenced() ? SEQUENCED : 0)
        | (inRun == null ? 0 : inRun ? IN_RUN : OUT_OF_RUN);
  }

  private static int length(@Nullable String text) {
    return text == null ? 0 : text.length();
  }

  /** Writes its number in the block, and spells it out the first time. */
  private void writeText(@Nullable String text) {
    Integer number = text == null ? Integer.valueOf(-1) : textsWritten.get(text);
    block.putInt(number != null ? number : textsWritten.size());
    if (text == null || number != null) return;
    textsWritten.put(text, textsWritten.size());
    block.putInt(text.length());
    for (int i = 0; i < text.length(); i++) block.putChar(text.charAt(i));
  }

  private @Nullable String readText() {
    int number = block.getInt();
    if (number < textsRead.size()) return number < 0 ? null : textsRead.get(number);
    char[] letters = new char[block.getInt()];
    for (int i = 0; i < letters.length; i++) letters[i] = block.getChar();
    textsRead.add(new String(letters));
    return textsRead.get(number);
  }

  private void flush() throws IOException {
    block.putInt(0, block.position() - Integer.BYTES).flip();
    while (block.hasRemaining()) file.write(block);
    block.clear().putInt(0);
    textsWritten.clear();
  }

  private void load(int bytes) throws IOException {
    block.clear().limit(bytes);
    while (block.hasRemaining())
      if (file.read(block) < 0) throw new IOException("it ends too early");
    block.flip();
  }

  @Override
  public boolean hasNext() {
    return left > 0;
  }

  @Override
  public SortedRow next() {
    try {
      while (!block.hasRemaining()) {
        load(Integer.BYTES);
        load(block.getInt());
        textsRead.clear();
        rows = new Batch(columns, rows.size());
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    left--;
    int row = rows.addRow();
    SortedRow sorted =
        new SortedRow(block.getDouble(), block.getLong(), block.getLong(), rows, row);
    int flags = block.get();
    int reason = block.get();
    for (int column = 0; column < columns; column++) rows.set(column, row, block.getDouble());
    if ((flags & KEYED) != 0) rows.setKey(row, readText());
    if ((flags & TIMED) != 0) rows.setTime(row, block.getDouble());
    if ((flags & STAMPED) != 0) rows.setStamp(row, block.getDouble());
    if ((flags & SERIAL) != 0) rows.setSerial(row, block.getDouble());
    if ((flags & WEIGHTED) != 0) rows.setWeight(row, block.getDouble());
    if ((flags & SEQUENCED) != 0) rows.setSequence(row, block.getDouble());
    if ((flags & (IN_RUN | OUT_OF_RUN)) != 0) rows.setInRun(row, (flags & IN_RUN) != 0);
    if (reason >= 0) {
      rows.skip(row, REASONS[reason]);
      String detail = readText();
      if (detail != null) rows.explain(row, detail);
    }
    for (int i = 0, count = block.getInt(); i < count; i++)
      rows.setOperand(i, row, block.getDouble());
    return sorted;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
