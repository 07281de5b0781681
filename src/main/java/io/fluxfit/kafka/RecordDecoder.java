package io.fluxfit.kafka;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Skip;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.read.MessageReader;
import io.fluxfit.read.cell.PartRule;
import io.fluxfit.rows.Aligner;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns a record into rows. What cannot be read is a skipped row. For one thread. */
final class RecordDecoder {
  private final ReadOptions options;
  private final Consumer<String> notices;
  private final List<String> columns;

  /** The places of the columns that the formula reads. */
  private final int[] needed;

  private final MessageReader decoder;

  RecordDecoder(Settings settings, ReadOptions options, Consumer<String> notices) {
    this.options = options.toBuilder().partial(Aligner.serves(settings)).build();
    this.notices = notices;
    columns = settings.model().columns();
    needed = Arrays.stream(settings.model().places()).filter(v -> v < columns.size()).toArray();
    decoder = new MessageReader(settings.model(), this.options, settings.needsTime());
  }

  Batch decode(byte @Nullable [] recordKey, byte @Nullable [] recordValue, long millis) {
    String key = null;
    byte[] keyBytes = options.key() == null ? recordKey : null;
    if (keyBytes != null && keyBytes.length > 0) {
      key = RecordEncoding.key(keyBytes);
      if (key == null) return skipped(Skip.MALFORMED, RecordEncoding.keyProblem(keyBytes), "");
      if (key.charAt(0) == 0) notices.accept(RecordEncoding.keyProblem(keyBytes));
    }
    if (recordValue == null) return skipped(Skip.MISSING, "the record has no value", key);
    byte[] value = RecordEncoding.unframed(recordValue);
    Batch rows = new Batch(columns.size(), 1);
    decoder.setDefaultTime(millis / 1e3);
    String sender = options.partial() && key != null && namesColumn(key) ? key : null;
    if (sender == null) decoder.decode(value, key, null, rows);
    else decoder.decode(value, null, sender, List.of(sender), rows);
    for (int row = 0; row < rows.size(); row++) if (problem(rows, row) == null) return rows;
    String encoding = RecordEncoding.valueProblem(value);
    return encoding == null ? rows : skipped(Skip.MALFORMED, encoding, key);
  }

  /** Under a join, a record's key may say which reading it holds, and not which fit it is for. */
  private boolean namesColumn(String key) {
    return decoder.quantities().stream()
        .anyMatch(name -> name.equals(key) || name.startsWith(key + "."));
  }

  private Batch skipped(Skip reason, String detail, @Nullable String key) {
    Batch row = new Batch(columns.size(), 1);
    decoder.skip(reason, detail, key, row);
    return row;
  }

  private boolean hasReading(Batch rows, int row) {
    for (int column : needed) if (PartRule.isGiven(rows.get(column, row))) return true;
    for (int operand = PartRule.PASSED; operand < rows.operandCount(); operand++)
      if (PartRule.isGiven(rows.operand(operand, row))) return true;
    return rows.inRun(row) != null;
  }

  /** Why a row cannot be learned, or null. */
  @Nullable String problem(Batch rows, int row) {
    Skip reason = rows.skipped(row);
    if (reason == Skip.FILTERED) return null;
    if (reason != null)
      return reason.label() + (rows.detail(row) == null ? "" : ", " + rows.detail(row));
    if (rows.isKeyed() && rows.key(row) == null) return "missing, no value for " + options.key();
    if (options.partial()) return hasReading(rows, row) ? null : "missing, no field of the formula";
    for (int column : needed) {
      if (Double.isNaN(rows.get(column, row)))
        return "missing, no value for " + columns.get(column);
    }
    return null;
  }
}
