package io.fluxfit.http;

import io.fluxfit.Engine;
import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Prediction;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Setting;
import io.fluxfit.formula.Model;
import io.fluxfit.text.Printable;
import io.fluxfit.write.EventJson;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A query that applies one key's curve to a reading, forward or backward. For the fit's thread. */
final class CurveQuestion {
  private static final String SOLVED = "for";
  private static final String SIGMA = "sigma";

  private final Exchange exchange;
  private final Engine engine;
  private final @Nullable String key;
  private final Model model;
  private final int optimizer;

  /** The name under which a reading gives its own uncertainty, as the fitted rows did. */
  private final String weighting;

  private @Nullable Result result;

  CurveQuestion(Exchange exchange, Engine engine, @Nullable String key) {
    this.exchange = exchange;
    this.engine = engine;
    this.key = key;
    model = engine.settings().model();
    optimizer = Query.optimizer(exchange, engine.settings());
    weighting = engine.settings().get(Setting.ABSOLUTE_WEIGHTS) ? SIGMA : "weight";
  }

  Exchange.JsonBody predict() {
    double[] values = values("a prediction", inputs(), List.of());
    Prediction usual = engine.predict(key, values).get(optimizer);
    Prediction prediction =
        isWeighted() && !Double.isNaN(usual.predicted()) ? reweighted(usual, values) : usual;
    return json -> EventJson.write(prediction, json);
  }

  private Prediction reweighted(Prediction usual, double[] values) {
    Calibration calibration = calibration();
    Calibration.Estimate own = calibration.predict(values);
    return new Prediction(
        usual.fit(),
        usual.key(),
        usual.optimizer(),
        usual.row(),
        own.predicted(),
        own.low(),
        own.high(),
        usual.actual(),
        own.extrapolated(),
        usual.target() == null ? null : calibration.predictTarget(values),
        usual.time(),
        usual.run());
  }

  Exchange.JsonBody solve() {
    Set<String> given = inputs();
    String input = exchange.parameter(SOLVED);
    String solved = input == null && given.size() == 1 ? given.iterator().next() : input;
    if (solved == null || !given.contains(solved))
      throw new HttpError(400, "add for= with one of " + String.join(", ", given));
    for (int place : model.leftSidePlaces()) given.add(model.variables().get(place));
    given.remove(solved);
    double[] values = values("a solution", given, List.of(SOLVED));
    Result fit = result();
    Calibration.Solution solution =
        fit.usable()
            ? calibration().solve(solved, values)
            : new Calibration.Solution(Double.NaN, Double.NaN, Double.NaN, false, List.of());
    String problem = fit.usable() ? solution.problem() : "the fit is not usable: " + fit.reason();
    return json -> {
      json.writeStartObject();
      json.writeStringField("type", "solution");
      json.writeStringField("fit", fit.fit());
      json.writeStringField("key", fit.key());
      json.writeStringField("optimizer", fit.optimizer());
      json.writeStringField("input", solved);
      EventJson.field(json, "solved", solution.solved());
      EventJson.field(json, "low", solution.low());
      EventJson.field(json, "high", solution.high());
      json.writeBooleanField("extrapolated", solution.extrapolated());
      EventJson.field(json, "in_range", solution.inRange());
      json.writeStringField("problem", problem);
      json.writeEndObject();
    };
  }

  /** The variables that the right side reads. */
  private Set<String> inputs() {
    Set<String> inputs = new LinkedHashSet<>();
    for (int place : model.rightSidePlaces()) inputs.add(model.variables().get(place));
    return inputs;
  }

  /** Every variable, of which these are read. Unless given, row is the next and elapsed is now. */
  private double[] values(String answer, Set<String> read, List<String> options) {
    refuseUnknownNames(answer, read, options);
    double[] values = new double[model.variables().size()];
    Arrays.fill(values, Double.NaN);
    for (int place = 0; place < values.length; place++) {
      String name = model.variables().get(place);
      if (!read.contains(name)) continue;
      String text = exchange.parameter(name);
      boolean builtIn = place == model.builtIn(Model.ROW) || place == model.builtIn(Model.ELAPSED);
      if (text == null && !builtIn)
        throw new HttpError(400, answer + " needs a value for " + name + "; add " + name + "=");
      values[place] = text == null ? present(name) : Query.number(name, text);
    }
    return values;
  }

  /** One that was passed over, such as time, would get the answer to another question. */
  private void refuseUnknownNames(String answer, Set<String> read, List<String> options) {
    Set<String> known = new LinkedHashSet<>(read);
    known.addAll(List.of("key", "optimizer"));
    known.addAll(options);
    if (!model.variables().contains(weighting)) known.add(weighting);
    for (String name : exchange.query().keySet()) {
      if (known.contains(name)) continue;
      throw new HttpError(
          400,
          "%s takes no '%s'; it takes %s%s"
              .formatted(
                  answer,
                  Printable.excerpt(name),
                  String.join(", ", known),
                  model.builtIn(Model.ELAPSED) >= 0 && read.contains(Model.ELAPSED)
                      ? "; give a time as elapsed, in seconds since the first row"
                      : ""));
    }
  }

  private double present(String builtIn) {
    Result.History history = result().history();
    InstantSource clock =
        Objects.requireNonNullElse(engine.settings().find(Setting.CLOCK), InstantSource.system());
    return builtIn.equals(Model.ROW)
        ? (double) history.nextRow()
        : clock.millis() / 1e3 - history.firstTime();
  }

  private boolean isWeighted() {
    return exchange.parameter(weighting) != null && !model.variables().contains(weighting);
  }

  private Calibration calibration() {
    Calibration calibration = result().calibration();
    if (!isWeighted()) return calibration;
    double given = Query.number(weighting, Objects.requireNonNull(exchange.parameter(weighting)));
    double weight = weighting.equals(SIGMA) ? 1 / (given * given) : given;
    if (!(given > 0 && weight > 0)) throw new HttpError(400, weighting + " must be above zero");
    return calibration.withWeight(weight);
  }

  private Result result() {
    if (result == null) result = engine.results(key).get(optimizer);
    return result;
  }
}
