package io.fluxfit.write;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Status;
import io.fluxfit.format.InputException;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Model;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
   * @param unwraps the first and the latest value of each unwrap
   */
  public record SavedFit(
      Calibration calibration,
      Map<String, Double> parameters,
      String optimizer,
      String status,
      boolean usable,
      double loss,
      List<Range> ranges,
      double firstTime,
      long nextRow,
      List<List<Double>> unwraps) {
    private OptimizerRank rank() {
      return new OptimizerRank(usable, status.equals(Status.DIVERGED.label()), loss);
    }
  }

  private static final String HOW_TO_SAVE = "'fluxfit fit ... `output` json'";
  private static final Range EVERYWHERE =
      new Range(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

  private final Map<@Nullable String, SavedFit> fits = new LinkedHashMap<>();
  private final JsonTree first;
  private final SavedCalibration reader;
  private final Model model;

  private SavedResults(JsonTree first) {
    this.first = first;
    reader = new SavedCalibration(first, Map.of());
    model = reader.model;
  }

  /**
   * Reads JSON lines or an array, and passes over events other than results.
   *
   * @param name the fit to take, or null if the file must hold only one
   * @throws InputException if the file holds no such results
   */
  public static SavedResults read(Path file, @Nullable String name) {
    SavedResults saved = null;
    Map<@Nullable String, Map<String, SavedFit>> latest = new LinkedHashMap<>();
    try (InputStream in = Files.newInputStream(file);
        MappingIterator<Object> events =
            new ObjectMapper().readerFor(Object.class).readValues(in)) {
      while (events.hasNextValue()) {
        JsonTree event = new JsonTree(events.nextValue());
        if (!event.path("type").text().equals("result")) continue;
        if (name != null && !event.path("fit").text().equals(name)) continue;
        if (saved == null) saved = new SavedResults(event);
        SavedFit fit = saved.parse(event);
        latest
            .computeIfAbsent(event.path("key").textOrNull(), key -> new LinkedHashMap<>(2))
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

  private SavedFit parse(JsonTree result) {
    if (!result.path("fit").equals(first.path("fit")))
      throw new InputException("it holds several fits; choose one with `name`");
    if (!result.path("formula").equals(first.path("formula")))
      throw new InputException("it holds results of several formulas");
    Map<String, Range> ranges = reader.ranges(result);
    JsonTree saved = result.path("calibration");
    return new SavedFit(
        reader.curve(result),
        reader.parameters(result),
        result.path("optimizer").text().intern(),
        result.path("status").text().intern(),
        Boolean.TRUE.equals(result.path("usable").value()),
        result.path("loss").number(),
        model.variables().stream().map(name -> ranges.getOrDefault(name, EVERYWHERE)).toList(),
        saved.path("first_time").number(),
        (long) saved.path("next_row").number(),
        saved.path("unwraps").items().stream().map(SavedResults::ends).toList());
  }

  private static List<Double> ends(JsonTree pair) {
    double[] ends = pair.numbers();
    if (ends.length != 2) throw new InputException("its unwraps are damaged");
    return List.of(ends[0], ends[1]);
  }

  /** Each key's fit in the file's order; under null, the one fit of data without keys. */
  public Map<@Nullable String, SavedFit> fits() {
    return Collections.unmodifiableMap(fits);
  }

  /** The expression that gave the fitted rows their weight, or null. */
  public @Nullable String weight() {
    return first.path("calibration").path("reading").path("weight").textOrNull();
  }

  /** The expression that gave the fitted rows their standard deviation, or null. */
  public @Nullable String sigma() {
    return first.path("calibration").path("reading").path("sigma").textOrNull();
  }

  /** The name of the fit. */
  public String name() {
    return Objects.requireNonNullElse(first.path("fit").textOrNull(), "fit");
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
    JsonTree then = first.path("calibration").path("reading");
    if (own.key() == null) given.key(then.path("key").textOrNull());
    if (own.time() == null && model.needsTime()) given.time(then.path("time").textOrNull());
    if (!zoneGiven)
      given.zone(ZoneId.of(Objects.requireNonNullElse(then.path("zone").textOrNull(), "Z")));
    if (own.missing().isEmpty()) given.missing(then.path("missing").texts());
    return given;
  }
}
