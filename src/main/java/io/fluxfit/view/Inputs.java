package io.fluxfit.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fluxfit.formula.Model;
import io.fluxfit.inference.FitSnapshot;
import io.fluxfit.memory.DrawnRow;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** The variables that a formula's right side reads, as axes of a picture. */
final class Inputs {
  /** The seconds in each unit in which a column may count from 1970. */
  private static final double[] UNITS = {1, 1e-3, 1e-6, 1e-9};

  /** Times before 1973 count from the start of a device. */
  private static final double EARLIEST_DATE = 1e8;

  private final Model reading;
  private final FitSnapshot.Drawn drawn;

  /** Their places in reading order. */
  final int[] places;

  Inputs(Model reading, FitSnapshot.Drawn drawn) {
    this.reading = reading;
    this.drawn = drawn;
    places = reading.rightSidePlaces();
  }

  String name(int input) {
    return reading.variables().get(places[input]);
  }

  /** Every input's name, with the kind and the drawn rows' values of those that are wanted. */
  ArrayNode describe(IntPredicate wanted) {
    ArrayNode inputs = JsonNodes.object().arrayNode();
    for (int input = 0; input < places.length; input++) {
      ObjectNode json = inputs.addObject().put("name", name(input));
      if (!wanted.test(input)) continue;
      int place = places[input];
      if (drawn.dates().get(place) || !Double.isNaN(epochUnit(place))) json.put("kind", "time");
      else if (drawn.durations().get(place) || place == reading.builtIn(Model.ELAPSED))
        json.put("kind", "duration");
      json.set(
          "values",
          onAxis(input, drawn.rows().stream().mapToDouble(row -> row.values[place]).toArray()));
    }
    return inputs;
  }

  /** Values of an input as its axis takes them, which for any time is in seconds. */
  ArrayNode onAxis(int input, double... values) {
    double unit = epochUnit(places[input]);
    return JsonNodes.numbers(
        Double.isNaN(unit) ? values : Arrays.stream(values).map(value -> value * unit).toArray());
  }

  /** The seconds in a unit of a column of numbers that gave the rows their dates; else NaN. */
  private double epochUnit(int place) {
    List<DrawnRow> dated = drawn.rows().stream().filter(row -> row.time > EARLIEST_DATE).toList();
    return Arrays.stream(UNITS)
        .filter(unit -> !dated.isEmpty())
        .filter(
            unit ->
                dated.stream().allMatch(row -> Math.abs(row.values[place] * unit - row.time) < 1))
        .findFirst()
        .orElse(Double.NaN);
  }
}
