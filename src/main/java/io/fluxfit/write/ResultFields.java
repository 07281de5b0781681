package io.fluxfit.write;

import static io.fluxfit.write.EventField.FieldType.COUNT;
import static io.fluxfit.write.EventField.FieldType.COUNTS;
import static io.fluxfit.write.EventField.FieldType.COUNT_OR_NULL;
import static io.fluxfit.write.EventField.FieldType.DERIVED;
import static io.fluxfit.write.EventField.FieldType.FLAG;
import static io.fluxfit.write.EventField.FieldType.MATRIX;
import static io.fluxfit.write.EventField.FieldType.NUMBER;
import static io.fluxfit.write.EventField.FieldType.PER_PARAMETER;
import static io.fluxfit.write.EventField.FieldType.RANGES;
import static io.fluxfit.write.EventField.FieldType.REACH;
import static io.fluxfit.write.EventField.FieldType.STATUS;
import static io.fluxfit.write.EventField.FieldType.TEXT;
import static io.fluxfit.write.EventField.FieldType.TEXTS;
import static io.fluxfit.write.EventField.TRAILING;

import io.fluxfit.fit.Reach;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Skip;
import io.fluxfit.write.EventField.FieldType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a result, in JSON's order, with their places in CSV and text. After a change,
 * {@code mvn test -Dtest=EventSchemasTest -Drewrite} brings docs/openapi.yaml up to date.
 */
final class ResultFields {
  static final String DESCENT = "descent";

  static final List<EventField<Result>> ALL =
      List.of(
          field("status", STATUS, Result::status)
              .inCsv(1)
              .inText(11, "status", r -> r.status().label() + ": " + r.reason()),
          field("reason", TEXT, Result::reason).inCsv(10),
          field("usable", FLAG, Result::usable),
          field("formula", TEXT, r -> r.model().formula().text()),
          field("inputs", TEXTS, r -> r.model().inputs()).inText(1, "inputs", ResultText::inputs),
          field("n", COUNT, Result::n).inCsv(2).inText(2, "rows", ResultText::rows),
          field("skipped", COUNTS, ResultFields::skipped).inCsv(3).describedAs("Rows by reason."),
          field("steps", COUNT, Result::steps).inCsv(9).inText(7, DESCENT, ResultText::descent),
          field("loss", NUMBER, Result::loss).inCsv(8),
          field("params", PER_PARAMETER, Result::parameters).inCsv(4),
          field("fixed", TEXTS, r -> List.copyOf(r.model().fixed().keySet()))
              .describedAs("The params that were held, and so have no errors."),
          field("stderr", PER_PARAMETER, Result::standardErrors).inCsv(5),
          field("errors", TEXT, r -> r.errors().toString())
              .inText(6, "errors", ResultText::errors)
              .describedAs("classical, robust or known."),
          field("intervals", RANGES, Result::intervals).inCsv(TRAILING + 10).describedAs("At 95%."),
          field("derived", DERIVED, ResultFields::derived)
              .inCsv(TRAILING + 11)
              .describedAs("By name, with a 95% interval whose open end is null."),
          field("reach", REACH, ResultFields::reach)
              .inCsv(TRAILING + 12)
              .describedAs(
                  "Where the curve next gets to the value, or last did, with a 95% interval."),
          field("chi2", NUMBER, Result::chi2).inText(5, "chi²", ResultText::chi2),
          field("dof", NUMBER, Result::dof),
          field("rmse", NUMBER, Result::rmse)
              .inCsv(6)
              .inText(3, "rmse", r -> Double.isNaN(r.rmse()) ? null : ResultText.bothRmses(r)),
          field("r2", NUMBER, Result::r2)
              .inCsv(7)
              .inText(4, "R²", r -> Double.isNaN(r.r2()) ? null : ResultText.r2(r)),
          field("prediction_rmse", NUMBER, Result::predictionRmse)
              .inCsv(TRAILING + 13)
              .describedAs(
                  "In predicting each of about the latest 150 rows before it was learned."),
          field("half_life", NUMBER, Result::halfLife)
              .inCsv(TRAILING + 14)
              .describedAs("The one in use, in rows."),
          field("n_effective", NUMBER, Result::effectiveN),
          field("covariance", MATRIX, r -> r.covariance()),
          field("ranges", RANGES, Result::ranges),
          field("warnings", TEXTS, Result::warnings).inCsv(11),
          field("warning_codes", TEXTS, ResultFields::warningCodes)
              .describedAs("The code of each warning, in the same order."),
          field("loss_excess", NUMBER, Result::lossExcess),
          field("gradient_norm", NUMBER, Result::gradientNorm),
          field(
              "steps_to_converge",
              COUNT_OR_NULL,
              r -> r.stepsToConverge() > 0 ? r.stepsToConverge() : null),
          field("starts", COUNT, Result::starts).inText(8, "starts", ResultText::starts),
          field("starts_agreed", COUNT, Result::startsAgreed),
          field("observations", COUNT, r -> r.history().observations()),
          field("anomalies", COUNT, r -> r.history().anomalies())
              .inText(9, "anomalies", r -> unlessZero(r.history().anomalies())),
          field("changes", COUNT, r -> r.history().changes())
              .inText(10, "changes", r -> unlessZero(r.history().changes())));

  private ResultFields() {}

  /** Fixes the type of event, so that the lambdas above need not name it. */
  private static EventField<Result> field(
      String name, FieldType type, Function<Result, @Nullable Object> getter) {
    return EventField.field(name, type, getter);
  }

  /** The two usual reasons are always there, so that a script can read them without a check. */
  private static Map<String, Long> skipped(Result result) {
    Map<String, Long> counts = new LinkedHashMap<>();
    for (Skip reason : Skip.values()) {
      long count = result.history().skipped().getOrDefault(reason, 0L);
      if (count > 0 || reason == Skip.MISSING || reason == Skip.MALFORMED)
        counts.put(reason.label(), count);
    }
    return counts;
  }

  private static Map<String, Map<String, Double>> derived(Result result) {
    Map<String, Map<String, Double>> all = new LinkedHashMap<>();
    result
        .derived()
        .forEach(
            (name, derived) -> {
              Map<String, Double> parts = new LinkedHashMap<>();
              parts.put("value", derived.value());
              parts.put("stderr", derived.stderr());
              parts.put("low", derived.low());
              parts.put("high", derived.high());
              all.put(name, parts);
            });
    return all;
  }

  private static @Nullable Map<String, @Nullable Object> reach(Result result) {
    Reach reach = result.reach();
    if (reach == null) return null;
    Map<String, @Nullable Object> parts = new LinkedHashMap<>();
    parts.put("value", reach.value());
    parts.put("at", reach.at());
    parts.put("low", reach.low());
    parts.put("high", reach.high());
    parts.put("above", Double.isNaN(reach.latest()) ? null : reach.above());
    parts.put("time", Objects.toString(reach.time(), null));
    parts.put("time_low", Objects.toString(reach.timeLow(), null));
    parts.put("time_high", Objects.toString(reach.timeHigh(), null));
    return parts;
  }

  private static List<String> warningCodes(Result result) {
    return result.codedWarnings().stream().map(warning -> warning.code().label()).toList();
  }

  private static @Nullable String unlessZero(long count) {
    return count == 0 ? null : Display.count(count);
  }
}
