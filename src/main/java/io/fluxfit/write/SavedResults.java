package io.fluxfit.write;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Status;
import io.fluxfit.fit.Uncertainty.Basis;
import io.fluxfit.format.InputException;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Formula;
import io.fluxfit.formula.Model;
import io.fluxfit.inference.Covariance;
import io.fluxfit.inference.FittedCurve;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The results of one fit as {@link EventJson} wrote them, ready to be applied. Of a key's results,
 * each optimizer's last counts, and {@link OptimizerRank} chooses among them.
 */
public final class SavedResults {
  /**
   * One key's fit.
   *
   * @param ranges the span that was fitted, for each of the model's variables
   * @param firstTime where {@code elapsed} counts from
   * @param nextRow the value that {@code row} takes next
   */
  public record SavedFit(
      Calibration calibration,
      String optimizer,
      String status,
      boolean usable,
      double loss,
      List<Range> ranges,
      double firstTime,
      long nextRow) {
    private OptimizerRank rank() {
      return new OptimizerRank(usable, status.equals(Status.DIVERGED.label()), loss);
    }
  }

  private static final String HOW_TO_SAVE = "'fluxfit fit ... `output` json'";
  private static final Range EVERYWHERE =
      new Range(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

  private final Map<@Nullable String, SavedFit> fits = new HashMap<>();
  private final JsonNode first;
  private final Model model;
  private final FittedCurve shared;

  private SavedResults(JsonNode first) {
    this.first = first;
    Formula formula = Formula.parse(required(first, "formula").asText());
    List<String> parameters = new ArrayList<>();
    required(first, "params").fieldNames().forEachRemaining(parameters::add);
    List<String> columns = list(required(first.path("calibration"), "columns"), JsonNode::asText);
    model = formula.bind(columns, parameters, List.of()).withColumns(columns);
    shared =
        new FittedCurve(
            model, Map.of(), Covariance.of(model, Basis.CLASSICAL, new double[0][], 0, 0, 0));
  }

  /**
   * Reads JSON lines or an array, and passes over events other than results.
   *
   * @param name the fit to take, or null if the file must hold only one
   * @throws InputException if the file holds no such results
   */
  public static SavedResults read(Path file, @Nullable String name) {
    SavedResults saved = null;
    Map<@Nullable String, Map<String, SavedFit>> latest = new HashMap<>();
    try (InputStream in = Files.newInputStream(file);
        MappingIterator<JsonNode> events =
            new ObjectMapper().readerFor(JsonNode.class).readValues(in)) {
      while (events.hasNextValue()) {
        JsonNode event = events.nextValue();
        if (!event.path("type").asText().equals("result")) continue;
        if (name != null && !event.path("fit").asText().equals(name)) continue;
        if (event.path("calibration").path("version").asInt() > EventJson.RESULT_VERSION)
          throw new InputException("it was saved by a later release of fluxfit");
        if (saved == null) saved = new SavedResults(event);
        SavedFit fit = saved.parse(event);
        latest
            .computeIfAbsent(event.path("key").textValue(), key -> new LinkedHashMap<>(2))
            .put(fit.optimizer, fit);
      }
    } catch (JacksonException notJson) {
      String where =
          notJson.getLocation() == null ? "" : " at line " + notJson.getLocation().getLineNr();
      throw new InputException(
          file + " is not JSON" + where + "; save a result with " + HOW_TO_SAVE);
    } catch (IOException e) {
      throw InputException.unreadable(file, e);
    } catch (IllegalArgumentException unsuitable) {
      throw new InputException("cannot use " + file + ": " + unsuitable.getMessage());
    }
    if (saved == null) {
      String remedy = name == null ? "; save one with " + HOW_TO_SAVE : " of a fit named " + name;
      throw new InputException(file + " holds no result" + remedy);
    }
    for (Map.Entry<@Nullable String, Map<String, SavedFit>> key : latest.entrySet())
      saved.fits.put(key.getKey(), OptimizerRank.best(key.getValue().values(), SavedFit::rank));
    return saved;
  }

  private SavedFit parse(JsonNode result) {
    if (!result.path("fit").equals(first.path("fit")))
      throw new InputException("it holds several fits; choose one with `name`");
    if (!result.path("formula").equals(first.path("formula")))
      throw new InputException("it holds results of several formulas");
    JsonNode saved = required(result, "calibration");
    Map<String, Double> parameters = new HashMap<>();
    for (String name : model.parameters())
      parameters.put(name, number(required(result.path("params"), name)));
    double[][] factor = list(saved.path("factor"), SavedResults::numbers).toArray(new double[0][]);
    Basis basis = Basis.CLASSICAL;
    for (Basis other : Basis.values())
      if (other.label().equals(result.path("errors").asText())) basis = other;
    // JSON has no infinity.
    double freedom =
        basis == Basis.KNOWN ? Double.POSITIVE_INFINITY : number(saved.path("degrees_of_freedom"));
    Covariance uncertainty =
        Covariance.of(
            model,
            basis,
            factor,
            number(saved.path("variance")),
            freedom,
            saved.path("variance_degrees_of_freedom").asDouble(freedom));
    List<Range> ranges = new ArrayList<>();
    for (String variable : model.variables()) {
      JsonNode range = result.path("ranges").path(variable);
      ranges.add(
          range.isArray() ? new Range(number(range.path(0)), number(range.path(1))) : EVERYWHERE);
    }
    return new SavedFit(
        shared.sibling(parameters, uncertainty),
        result.path("optimizer").asText().intern(),
        result.path("status").asText().intern(),
        result.path("usable").asBoolean(),
        number(result.path("loss")),
        List.copyOf(ranges),
        number(saved.path("first_time")),
        saved.path("next_row").asLong());
  }

  private static JsonNode required(JsonNode object, String field) {
    if (object.has(field)) return object.path(field);
    throw new InputException("a result in it has no '" + field + "'");
  }

  private static double number(JsonNode node) {
    return node.isNumber() ? node.doubleValue() : Double.NaN;
  }

  private static double[] numbers(JsonNode array) {
    double[] values = new double[array.size()];
    for (int i = 0; i < values.length; i++) values[i] = number(array.path(i));
    return values;
  }

  private static <T> List<T> list(JsonNode array, Function<JsonNode, T> reader) {
    List<T> values = new ArrayList<>();
    for (JsonNode item : array) values.add(reader.apply(item));
    return values;
  }

  /** The formula, bound as it was for the fit. */
  public Model model() {
    return model;
  }

  /** Whether the results are those of keys. */
  public boolean isKeyed() {
    return !fits.containsKey(null);
  }

  /** This key's fit, if there is one. Where there are no keys, any key has the one fit. */
  public @Nullable SavedFit fit(@Nullable String key) {
    return fits.get(isKeyed() ? key : null);
  }

  /**
   * How to read new data: as given, and where nothing is given, with the key, time, zone and
   * markers of the fitted data.
   *
   * @param zoneGiven whether the given zone was asked for, and is not just the default
   */
  public ReadOptions.Builder readOptions(ReadOptions.Builder given, boolean zoneGiven) {
    ReadOptions own = given.build();
    JsonNode then = first.path("calibration").path("reading");
    if (own.key() == null) given.key(then.path("key").textValue());
    if (own.time() == null && model.builtIn(Model.ELAPSED) >= 0)
      given.time(then.path("time").textValue());
    if (!zoneGiven)
      given.zone(ZoneId.of(Objects.requireNonNullElse(then.path("zone").textValue(), "Z")));
    if (own.missing().isEmpty()) given.missing(list(then.path("missing"), JsonNode::asText));
    return given;
  }
}
