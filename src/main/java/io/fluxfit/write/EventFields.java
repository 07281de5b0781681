package io.fluxfit.write;

import static io.fluxfit.write.EventField.FieldType.COUNT;
import static io.fluxfit.write.EventField.FieldType.COUNT_OR_NULL;
import static io.fluxfit.write.EventField.FieldType.FLAG;
import static io.fluxfit.write.EventField.FieldType.NUMBER;
import static io.fluxfit.write.EventField.FieldType.PER_PARAMETER;
import static io.fluxfit.write.EventField.FieldType.STATUS;
import static io.fluxfit.write.EventField.FieldType.TARGET;
import static io.fluxfit.write.EventField.FieldType.TEXT;
import static io.fluxfit.write.EventField.FieldType.TEXT_OR_NULL;
import static io.fluxfit.write.EventField.field;

import io.fluxfit.fit.Anomaly;
import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Change;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Prediction;
import io.fluxfit.fit.Step;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields of each type of event, in JSON's order. A result's are in {@link ResultFields}. */
final class EventFields {
  /** What every event has after its {@code type}, in JSON and CSV alike. */
  static final List<EventField<Event>> COMMON =
      List.of(
          field("fit", TEXT, Event::fit),
          field("key", TEXT_OR_NULL, Event::key),
          field("optimizer", TEXT, Event::optimizer),
          EventField.<Event>field("time", TEXT_OR_NULL, event -> Display.time(event.time()))
              .inCsv(EventField.TRAILING)
              .describedAs("Of its row, or of the latest row learned: ISO 8601, in UTC."),
          EventField.<Event>field(
                  "run", COUNT_OR_NULL, event -> event.run() > 0 ? event.run() : null)
              .inCsv(EventField.TRAILING + 1)
              .describedAs("Counted from 1 for each key, where runs are fitted apart."));

  private static final List<EventField<Step>> STEP =
      List.of(
          field("step", COUNT, Step::step).inCsv(1),
          field("n", COUNT, Step::n).inCsv(2),
          field("loss", NUMBER, Step::loss).inCsv(3),
          field("loss_excess", NUMBER, Step::lossExcess),
          field("params", PER_PARAMETER, Step::parameters).inCsv(4),
          field("gradient_norm", NUMBER, Step::gradientNorm).inCsv(5),
          field("status", STATUS, Step::status).inCsv(6),
          field("row", COUNT, Step::row)
              .inCsv(EventField.TRAILING + 2)
              .describedAs("The latest row learned."));

  private static final List<EventField<Prediction>> PREDICTION =
      List.of(
          field("row", COUNT, Prediction::row)
              .inCsv(1)
              .describedAs("0 for one that was asked for."),
          field("predicted", NUMBER, Prediction::predicted).inCsv(2),
          field("low", NUMBER, Prediction::low).inCsv(3),
          field("high", NUMBER, Prediction::high).inCsv(4),
          field("actual", NUMBER, Prediction::actual).inCsv(5),
          field("extrapolated", FLAG, Prediction::extrapolated).inCsv(EventField.TRAILING + 20),
          field("target", TARGET, EventFields::target)
              .inCsv(EventField.TRAILING + 21)
              .describedAs("y itself, where the left side is such as log(y)."));

  private static final List<EventField<Anomaly>> ANOMALY =
      List.of(
          field("row", COUNT, Anomaly::row).inCsv(1),
          field("predicted", NUMBER, Anomaly::predicted).inCsv(2),
          field("actual", NUMBER, Anomaly::actual).inCsv(3),
          field("score", NUMBER, Anomaly::score).inCsv(4));

  private static final List<EventField<Change>> CHANGE =
      List.of(
          field("row", COUNT, Change::row).inCsv(1),
          field("params", PER_PARAMETER, Change::parameters)
              .inCsv(2)
              .describedAs("The fit before the change."));

  private EventFields() {}

  private static @Nullable Map<String, Double> target(Prediction prediction) {
    Calibration.Estimate target = prediction.target();
    if (target == null) return null;
    Map<String, Double> parts = new LinkedHashMap<>();
    parts.put("value", target.predicted());
    parts.put("low", target.low());
    parts.put("high", target.high());
    return parts;
  }

  /** The fields that follow the common ones. */
  static List<? extends EventField<?>> of(Event.Type type) {
    return switch (type) {
      case STEP -> STEP;
      case PREDICTION -> PREDICTION;
      case ANOMALY -> ANOMALY;
      case CHANGE -> CHANGE;
      case RESULT -> ResultFields.ALL;
    };
  }
}
