package io.fluxfit.ingest;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.formula.syntax.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Judges the condition of runs on a program's own rows, by their declared columns. A reader does
 * that itself, since it has every column and its text.
 */
public final class RunMarker {
  private final Condition condition;
  private final int[] places;

  private RunMarker(Condition condition, List<String> columns) {
    this.condition = condition;
    places = condition.names().stream().mapToInt(columns::indexOf).toArray();
  }

  /** Null unless there is a condition, and the model's columns can tell it. */
  public static @Nullable RunMarker of(Settings settings) {
    String text = settings.find(Setting.RUN_CONDITION);
    if (text == null) return null;
    Condition condition = Condition.parse(text);
    List<String> columns = settings.model().columns();
    boolean told = condition.quoted().isEmpty() && columns.containsAll(condition.names());
    return told ? new RunMarker(condition, columns) : null;
  }

  /** Marks the rows that have the condition's values, unless their source has marked any. */
  public void mark(Batch batch) {
    if (batch.marksRuns()) return;
    for (int row = 0; row < batch.size(); row++) {
      if (batch.skipped(row) == null && hasValues(batch, row))
        batch.setInRun(row, condition.test(new Values(batch, row, places)));
    }
  }

  private boolean hasValues(Batch batch, int row) {
    for (int place : places) if (Double.isNaN(batch.get(place, row))) return false;
    return true;
  }

  private static final class Values implements Condition.Row {
    private final Batch batch;
    private final int row;
    private final int[] places;

    Values(Batch batch, int row, int[] places) {
      this.batch = batch;
      this.row = row;
      this.places = places;
    }

    @Override
    public double number(int name) {
      return batch.get(places[name], row);
    }

    @Override
    public String text(int name) {
      return "";
    }

    @Override
    public double instant(int quoted) {
      return Double.NaN;
    }
  }
}
