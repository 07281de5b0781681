package io.fluxfit.state;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import io.fluxfit.formula.Model;
import io.fluxfit.ingest.ColumnOrder;
import io.fluxfit.state.schema.BatchRecord;
import io.fluxfit.state.schema.Doubles;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Batches as stored values. They are stored in reading order, whatever order a program declared.
 */
public final class BatchCodec {
  private static final Skip[] REASONS = Skip.values();

  private final ColumnOrder order;
  private final int columns;

  public BatchCodec(Model model) {
    order = new ColumnOrder(model);
    columns = model.inReadingOrder().columns().size();
  }

  /** Its rows and arrival. */
  public byte[] write(Batch declared) {
    Batch batch = order.toReading(declared);
    int size = batch.size();
    ByteBuffer values =
        ByteBuffer.allocate(size * columns * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    DoubleBuffer doubles = values.asDoubleBuffer();
    for (int column = 0; column < columns; column++) doubles.put(batch.column(column), 0, size);
    BatchRecord.Builder saved =
        BatchRecord.newBuilder()
            .setSize(size)
            .setArrivalMillis(batch.arrival())
            .setColumns(UnsafeByteOperations.unsafeWrap(values.array()))
            .setJoined(batch.isJoined());
    if (batch.isTimed()) saved.setTimes(column(size, batch::time));
    else if (batch.isStamped()) saved.setStamps(column(size, batch::stamp));
    if (batch.marksRuns()) saved.setRunMarks(runMarks(batch));
    if (batch.partRule() != null) saved.addAllPartRule(batch.partRule());
    for (int i = 0; i < batch.operandCount(); i++) {
      int operand = i;
      saved.addOperands(column(size, row -> batch.operand(operand, row)));
    }
    if (batch.isWeighted()) saved.setWeights(column(size, batch::weight));
    if (batch.isSequenced()) saved.setSequences(column(size, batch::sequence));
    if (!batch.isPlain()) {
      byte[] skips = new byte[size];
      for (int row = 0; row < size; row++) {
        Skip reason = batch.skipped(row);
        if (reason != null) skips[row] = (byte) (reason.ordinal() + 1);
      }
      saved.setSkips(UnsafeByteOperations.unsafeWrap(skips));
    }
    for (int row = 0; batch.isKeyed() && row < size; row++)
      saved.addKeys(Objects.requireNonNullElse(batch.key(row), ""));
    return StateCodec.write(saved.build());
  }

  private static ByteString runMarks(Batch batch) {
    byte[] marks = new byte[batch.size()];
    for (int row = 0; row < marks.length; row++) {
      Boolean inside = batch.inRun(row);
      if (inside != null) marks[row] = (byte) (inside ? 1 : -1);
    }
    return UnsafeByteOperations.unsafeWrap(marks);
  }

  private static ByteString column(int size, IntToDoubleFunction value) {
    double[] values = new double[size];
    Arrays.setAll(values, value);
    return Doubles.of(values);
  }

  /** A value that begins with its format. */
  public Batch read(byte[] bytes) {
    return StateCodec.isFormat1(bytes)
        ? readFormat1(Arrays.copyOfRange(bytes, 1, bytes.length))
        : batch(StateCodec.parse(BatchRecord.parser(), bytes));
  }

  /** An entry of a format 1 journal, which does not say its format. */
  public Batch readFormat1(byte[] bytes) {
    return batch(Format1.batch(bytes, columns));
  }

  private Batch batch(BatchRecord saved) {
    try {
      return order.toDeclared(inReadingOrder(saved));
    } catch (IndexOutOfBoundsException e) {
      throw new IllegalArgumentException("the saved state is damaged: a part is missing", e);
    }
  }

  private Batch inReadingOrder(BatchRecord saved) {
    int size = saved.getSize();
    DoubleBuffer values = Doubles.view(saved.getColumns(), (long) size * columns);
    Batch batch = new Batch(columns, size);
    batch.addRows(size);
    for (int column = 0; column < columns; column++) values.get(batch.column(column), 0, size);
    batch.setArrival(saved.getArrivalMillis());
    if (saved.getJoined()) batch.markJoined();
    double[] times = optional(saved.getTimes(), size);
    if (saved.getPartRuleCount() > 0) batch.setPartRule(List.copyOf(saved.getPartRuleList()));
    for (int i = 0; i < saved.getOperandsCount(); i++) {
      double[] operand = Doubles.read(saved.getOperands(i), size);
      for (int row = 0; row < size; row++) batch.setOperand(i, row, operand[row]);
    }
    double[] stamps = optional(saved.getStamps(), size);
    double[] weights = optional(saved.getWeights(), size);
    double[] sequences = optional(saved.getSequences(), size);
    for (int row = 0; row < size; row++) {
      if (times != null) batch.setTime(row, times[row]);
      if (stamps != null) batch.setStamp(row, stamps[row]);
      int mark = saved.getRunMarks().isEmpty() ? 0 : saved.getRunMarks().byteAt(row);
      if (mark != 0) batch.setInRun(row, mark > 0);
      if (weights != null) batch.setWeight(row, weights[row]);
      if (sequences != null) batch.setSequence(row, sequences[row]);
      if (saved.getKeysCount() > 0) batch.setKey(row, saved.getKeys(row));
      int skip = saved.getSkips().isEmpty() ? 0 : saved.getSkips().byteAt(row);
      if (skip != 0) batch.skip(row, REASONS[skip - 1]);
    }
    return batch;
  }

  private static double @Nullable [] optional(ByteString bytes, int size) {
    return bytes.isEmpty() ? null : Doubles.read(bytes, size);
  }
}
