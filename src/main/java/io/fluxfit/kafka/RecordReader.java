package io.fluxfit.kafka;

import io.fluxfit.Engine;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Turns each record into batches of one key each. What cannot be read is a skipped row. */
final class RecordReader extends ContextualProcessor<byte[], byte[], String, Batch> {
  /** Rows can take more room than their text, and a batch must fit into a record of its own. */
  private static final int MOST_VALUES = 16_000;

  private final FitSpec spec;
  private final TaskReporter reporter;
  private final List<String> columns;

  private final RecordDecoder decoder;

  RecordReader(FitSpec spec, TaskReporter reporter) {
    this.spec = spec;
    this.reporter = reporter;
    columns = spec.fitter().settings().model().columns();
    decoder = new RecordDecoder(spec.fitter().settings(), spec.options(), reporter::once);
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    Batch rows = decoder.decode(record.key(), record.value(), record.timestamp());
    if (reporter.wantsProblem()) nameProblems(rows);
    // Keys are spread over tasks, so a part without one cannot serve them all.
    for (int row = 0; rows.partRule() != null && rows.isKeyed() && row < rows.size(); row++)
      if (rows.key(row) == null) rows.skip(row, Skip.MISSING);
    if (rows.size() == 1 && !isOverlong(rows.key(0))) {
      forward(record, rows);
      return;
    }
    Map<String, Batch> byKey = new LinkedHashMap<>();
    for (int row = 0; row < rows.size(); row++) {
      if (isOverlong(rows.key(row))) {
        rows.setKey(row, null);
        rows.skip(row, Skip.MALFORMED);
      }
      String key = rows.key(row);
      Batch part = byKey.computeIfAbsent(key, absent -> new Batch(columns.size(), 1));
      part.addRow(rows, row);
      // Each row also has up to three numbers beside its columns, and its key.
      int values = columns.size() + rows.operandCount() + 4 + (key == null ? 0 : key.length() / 2);
      if (part.size() * values >= MOST_VALUES) forward(record, byKey.remove(key));
    }
    for (Batch part : byKey.values()) forward(record, part);
  }

  private static boolean isOverlong(@Nullable String key) {
    return key != null && key.length() > Engine.MAX_KEY_LENGTH;
  }

  private void forward(Record<byte[], byte[]> record, Batch rows) {
    // Not the record's time: a fit that works through a backlog is neither stale nor idle.
    rows.setArrival(context().currentSystemTimeMs());
    String name = TaskState.nameOf(rows);
    boolean inPlace = spec.options().key() == null && !name.isEmpty();
    context()
        .forward(
            new Record<>(name, rows, record.timestamp()),
            inPlace ? FitTopology.DIRECT : FitTopology.REGROUPED);
  }

  private void nameProblems(Batch rows) {
    for (int row = 0; row < rows.size(); row++) {
      String problem = decoder.problem(rows, row);
      if (problem == null) continue;
      context()
          .recordMetadata()
          .ifPresent(
              at ->
                  reporter.problem(
                      "partition %d, offset %d: %s"
                          .formatted(at.partition(), at.offset(), problem)));
    }
  }
}
