package io.fluxfit.ingest;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Range;
import io.fluxfit.formula.Model;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Translates between the order in which a program declared its columns and the model's {@linkplain
 * Model#inReadingOrder reading order}. Fits compute and store in reading order, so saved state does
 * not depend on the declaration. Where the two agree, nothing is copied.
 *
 * <p>Immutable.
 */
public final class ColumnOrder {
  /** The source of a value that the other order lacks, and that becomes NaN. */
  private static final int ABSENT = -1;

  private final Model model;
  private final int readingColumns;
  private final boolean agree;

  /** Whether the right side reads nothing that the fit supplies. */
  private final boolean inputsSuffice;

  /** For each variable in reading order, its declared place; and the reverse. */
  private final int[] declaredPlaces;

  private final int[] readingPlaces;

  /** For each variable in reading order, its place among the declared inputs. */
  private final int[] inputPlaces;

  /** For the columns of this model. */
  public ColumnOrder(Model model) {
    this.model = model;
    Model reading = model.inReadingOrder();
    readingColumns = reading.columns().size();
    agree = model.columns().equals(reading.columns());
    declaredPlaces = model.places();
    readingPlaces = invert(declaredPlaces, model.variables().size());
    Set<String> inputs = new HashSet<>(model.inputs());
    int[] placesOfInputs =
        IntStream.range(0, model.columns().size())
            .filter(column -> inputs.contains(model.columns().get(column)))
            .toArray();
    int[] amongInputs = invert(placesOfInputs, model.columns().size());
    inputPlaces = new int[declaredPlaces.length];
    Arrays.setAll(inputPlaces, v -> v < readingColumns ? amongInputs[declaredPlaces[v]] : ABSENT);
    inputsSuffice = Arrays.stream(reading.rightSidePlaces()).allMatch(v -> v < readingColumns);
  }

  private static int[] invert(int[] places, int length) {
    int[] inverse = new int[length];
    Arrays.fill(inverse, ABSENT);
    for (int i = 0; i < places.length; i++) inverse[places[i]] = i;
    return inverse;
  }

  /**
   * The same rows in reading order, valid while the batch is unchanged.
   *
   * @throws IllegalArgumentException if it has more or fewer columns than the model
   */
  public Batch toReading(Batch batch) {
    List<String> names = batch.columnNames();
    if (names != null && !names.equals(model.columns())) {
      int[] places = model.inReadingOrder().columns().stream().mapToInt(names::indexOf).toArray();
      // Under other names altogether, the columns go by their places.
      if (Arrays.stream(places).allMatch(place -> place >= 0))
        return batch.select(places, readingColumns);
    }
    int count = batch.columnCount();
    if (count != model.columns().size()) {
      throw new IllegalArgumentException(
          "a batch has %d column%s, but the fit needs %s"
              .formatted(count, count == 1 ? "" : "s", model.columns()));
    }
    return agree ? batch : batch.select(declaredPlaces, readingColumns);
  }

  /**
   * Every variable in reading order, from values as {@link Calibration#predict} takes them.
   *
   * @throws IllegalArgumentException if there are too many or too few
   */
  public double[] toReading(double[] values) {
    if (values.length == readingPlaces.length)
      return agree ? values : select(values, declaredPlaces);
    if (inputsSuffice && values.length == model.inputs().size()) return select(values, inputPlaces);
    throw new IllegalArgumentException(
        "got %d value%s for %s"
            .formatted(
                values.length,
                values.length == 1 ? "" : "s",
                inputsSuffice ? model.inputs() : model.variables()));
  }

  public double[] toDeclared(double[] variables) {
    return agree ? variables : select(variables, readingPlaces);
  }

  public Map<String, Range> toDeclared(Map<String, Range> ranges) {
    if (agree) return ranges;
    Map<String, Range> ordered = new LinkedHashMap<>();
    for (String variable : model.variables()) {
      Range range = ranges.get(variable);
      if (range != null) ordered.put(variable, range);
    }
    return Collections.unmodifiableMap(ordered);
  }

  /** The same rows in the declared order, from reading order. */
  public Batch toDeclared(Batch reading) {
    return agree ? reading : reading.select(readingPlaces, model.columns().size());
  }

  private static double[] select(double[] values, int[] sources) {
    double[] selected = new double[sources.length];
    for (int i = 0; i < selected.length; i++)
      selected[i] = sources[i] == ABSENT ? Double.NaN : values[sources[i]];
    return selected;
  }
}
