package io.fluxfit.cli.predict;

import io.fluxfit.assess.Misses;
import io.fluxfit.assess.Scorer;
import io.fluxfit.read.BatchWithCells;
import io.fluxfit.write.RowWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sums up each key's misses, and writes them when the rows have ended. */
final class ScoreTable implements RowReport {
  private static final List<String> COLUMNS =
      List.of("type", "key", "n", "rmse", "bias", "coverage");

  private final SavedFitCursor cursor;
  private final Scorer scorer;
  private final RowWriter.Syntax syntax;
  private final OutputStream out;
  private final Map<@Nullable String, Misses> byKey = new LinkedHashMap<>();

  ScoreTable(SavedFitCursor cursor, RowWriter.Syntax syntax, OutputStream out) {
    this.cursor = cursor;
    this.syntax = syntax;
    this.out = out;
    scorer = cursor.scorer();
  }

  @Override
  public RowFate add(BatchWithCells rows, int row, @Nullable String problem) {
    if (problem != null) return new RowFate(false, problem);
    Misses misses = byKey.computeIfAbsent(rows.batch().key(row), key -> new Misses());
    long outside = misses.extrapolated();
    String refusal = scorer.score(cursor.calibration(), cursor.variables(), misses);
    return new RowFate(misses.extrapolated() > outside, refusal);
  }

  @Override
  public void finish() throws IOException {
    RowWriter writer = RowWriter.of(syntax, out, COLUMNS);
    for (Map.Entry<@Nullable String, Misses> score : byKey.entrySet()) {
      Misses misses = score.getValue();
      writer.text("score");
      writer.text(score.getKey());
      writer.count(misses.n());
      writer.number(misses.rmse());
      writer.number(misses.bias());
      writer.number(misses.coverage());
      writer.endRow();
    }
    writer.flush();
  }
}
