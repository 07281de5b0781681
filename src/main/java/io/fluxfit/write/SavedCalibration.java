package io.fluxfit.write;

import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Errors;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Result;
import io.fluxfit.format.InputException;
import io.fluxfit.formula.Formula;
import io.fluxfit.formula.Model;
import io.fluxfit.formula.syntax.StoredFormula;
import io.fluxfit.inference.Covariance;
import io.fluxfit.inference.FittedCurve;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** What a result's JSON holds for predictions, and the way from there back to a curve. */
public final class SavedCalibration {
  /** The version of a saved result, which later releases go on reading. */
  private static final int VERSION = 1;

  final Model model;
  private final FittedCurve shared;

  /** A reader for results of the same formula as this one. */
  SavedCalibration(JsonTree result, Map<String, ToDoubleFunction<double[]>> functions) {
    checkVersion(result);
    Map<String, Double> fixed = new LinkedHashMap<>();
    for (String name : result.path("fixed").texts())
      fixed.put(name, result.path("params").required(name).number());
    String typed = result.required("formula").text();
    List<String> parameters = result.required("params").names();
    String text = StoredFormula.asMade(typed, String.join(",", parameters));
    Formula formula = Formula.parse(text, functions).fixing(fixed);
    List<String> columns = result.path("calibration").required("columns").texts();
    model = formula.bind(columns, parameters, List.of()).withColumns(columns);
    shared = new FittedCurve(model);
  }

  /** See {@link Calibration#fromMap}. */
  public static Calibration read(
      Map<String, ?> saved, Map<String, ToDoubleFunction<double[]>> functions) {
    JsonTree json = new JsonTree(saved);
    try {
      FittedCurve curve = new SavedCalibration(json, functions).curve(json);
      double reading = json.path("calibration").path("reading_variance").number();
      return Double.isNaN(reading) ? curve : curve.withReadingVariance(reading);
    } catch (IllegalArgumentException unsuitable) {
      throw new InputException(
          "cannot read a calibration from this JSON: " + unsuitable.getMessage());
    }
  }

  /** Those fields of a result that a calibration is read from. */
  public static Map<String, @Nullable Object> write(Calibration calibration) {
    FittedCurve.Parts curve = ((FittedCurve) calibration).parts();
    Model model = curve.model();
    Map<String, Double> parameters = new LinkedHashMap<>(curve.parameters());
    parameters.putAll(model.fixed());
    Map<String, @Nullable Object> details = fields(model, curve.covariance());
    details.put("reading_variance", curve.readingVariance());
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("type", "calibration");
    fields.put("formula", model.formula().text());
    fields.put("params", parameters);
    fields.put("fixed", List.copyOf(model.fixed().keySet()));
    fields.put("errors", curve.covariance().basis().toString());
    fields.put("ranges", curve.ranges());
    fields.put("calibration", details);
    return EventMaps.object(fields);
  }

  /** The value of a result's {@code calibration}. */
  static Map<String, @Nullable Object> fields(Result result) {
    Map<String, @Nullable Object> fields = fields(result.model(), Covariance.of(result));
    fields.put("first_time", result.history().firstTime());
    fields.put("next_row", result.history().nextRow());
    if (!result.history().unwraps().isEmpty()) fields.put("unwraps", result.history().unwraps());
    return fields;
  }

  private static Map<String, @Nullable Object> fields(Model model, Covariance uncertainty) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("version", VERSION);
    fields.put("columns", model.columns());
    fields.put("factor", uncertainty.factor());
    fields.put("variance", uncertainty.variance());
    fields.put("mean_weight", uncertainty.meanWeight());
    fields.put("degrees_of_freedom", uncertainty.degreesOfFreedom());
    fields.put("variance_degrees_of_freedom", uncertainty.varianceDegreesOfFreedom());
    return fields;
  }

  private static void checkVersion(JsonTree result) {
    if (result.path("calibration").path("version").number() > VERSION)
      throw new InputException("it was saved by a later release of fluxfit");
  }

  Map<String, Double> parameters(JsonTree result) {
    Map<String, Double> parameters = new LinkedHashMap<>();
    JsonTree values = result.path("params");
    for (String name : model.parameters()) {
      String earlier = StoredFormula.storedName(name);
      boolean renamed = values.path(name).value() == null && values.names().contains(earlier);
      parameters.put(name, values.required(renamed ? earlier : name).number());
    }
    return parameters;
  }

  /** The span that was fitted, for each variable that has one. */
  Map<String, Range> ranges(JsonTree result) {
    Map<String, Range> ranges = new HashMap<>();
    for (String variable : model.variables()) {
      double[] ends = result.path("ranges").path(variable).numbers();
      if (ends.length == 2) ranges.put(variable, new Range(ends[0], ends[1]));
    }
    return ranges;
  }

  FittedCurve curve(JsonTree result) {
    checkVersion(result);
    JsonTree saved = result.required("calibration");
    Errors basis = Errors.CLASSICAL;
    for (Errors other : List.of(Errors.ROBUST, Errors.KNOWN))
      if (other.toString().equals(result.path("errors").text())) basis = other;
    // JSON has no infinity.
    double freedom =
        basis == Errors.KNOWN
            ? Double.POSITIVE_INFINITY
            : saved.path("degrees_of_freedom").number();
    double varianceFreedom = saved.path("variance_degrees_of_freedom").number();
    Covariance covariance =
        Covariance.of(
                model,
                basis,
                saved.path("factor").items().stream()
                    .map(JsonTree::numbers)
                    .toArray(double[][]::new),
                saved.path("variance").number(),
                freedom,
                Double.isNaN(varianceFreedom) ? freedom : varianceFreedom)
            .withMeanWeight(saved.path("mean_weight").number());
    return shared.sibling(parameters(result), covariance, ranges(result));
  }
}
