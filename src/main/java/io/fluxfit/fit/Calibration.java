package io.fluxfit.fit;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.fluxfit.formula.Model;
import io.fluxfit.write.SavedCalibration;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * A finished fit, applied to new readings. It is immutable, and threads can share it.
 *
 * <p>Intervals are at 95%, and are for a reading of the fit's mean weight unless {@link
 * #withWeight} says otherwise. A number that is unknown is NaN, and an end that is open is
 * infinite.
 */
public interface Calibration {
  /**
   * A predicted left side, with the interval for a new reading.
   *
   * @param extrapolated whether an input is outside the range that was fitted
   */
  record Estimate(double predicted, double low, double high, boolean extrapolated) {
    /** Within the fitted range. */
    public Estimate(double predicted, double low, double high) {
      this(predicted, low, high, false);
    }
  }

  /**
   * The input that gives a reading. Its interval ends where the band for a new reading does.
   *
   * @param solved the one solution in the fitted range; if there is none, the nearest outside it;
   *     NaN if there are several or none at all
   * @param extrapolated whether it, or another input, is outside the range that was fitted
   * @param inRange every solution in the fitted range, in rising order
   */
  record Solution(
      double solved, double low, double high, boolean extrapolated, List<Double> inRange) {
    /** Why nothing was solved, in words; null if something was. */
    public @Nullable String problem() {
      if (!Double.isNaN(solved)) return null;
      return inRange.isEmpty()
          ? "there is no solution: the curve does not reach this reading"
          : "there is more than one solution in the fitted range: the curve reaches this reading "
              + inRange.size()
              + " times";
    }
  }

  /**
   * Predicts the left side.
   *
   * @param variables in the order of {@link Model#variables}. The target is ignored. Unless the
   *     formula reads {@code row} or {@code elapsed}, the {@link Model#inputs} alone will do.
   * @throws IllegalArgumentException if there are more or fewer
   */
  Estimate predict(double... variables);

  /**
   * Predicts the left side from values by name. Names that the right side does not read are
   * ignored.
   *
   * @throws IllegalArgumentException if one that it reads is absent
   */
  Estimate predict(Map<String, ? extends Number> inputs);

  /**
   * Predicts the target itself: y, where the left side is {@code log(y)}. It takes what {@link
   * #predict(double...)} does, and gives the same unless there is a {@link Model#solvedTarget}.
   */
  Estimate predictTarget(double... variables);

  /** The same from values by name. */
  Estimate predictTarget(Map<String, ? extends Number> inputs);

  /**
   * Finds the value of one input at which the curve gives a reading.
   *
   * @param variables all of {@link Model#variables}, the target included. That of the input is
   *     ignored.
   * @throws IllegalArgumentException if there are more or fewer, or the right side does not read
   *     the input
   */
  Solution solve(String input, double... variables);

  /**
   * The same from values by name: the target, and the other inputs.
   *
   * @throws IllegalArgumentException if one is absent, or the right side does not read the input
   */
  Solution solve(String input, Map<String, ? extends Number> reading);

  /**
   * The same for readings of this weight, on the scale of the fitted rows' weights: 1/sigma² where
   * they had sigmas. With an infinite weight, intervals are those of the curve alone.
   *
   * @throws IllegalArgumentException unless it is above zero
   */
  Calibration withWeight(double weight);

  /** What {@link #fromMap} needs, as plain maps and lists. Jackson 2 and 3 write it as this map. */
  @JsonValue
  default Map<String, @Nullable Object> toMap() {
    return SavedCalibration.write(this);
  }

  /**
   * Reads the JSON of a calibration or of a result, as a parser has given it. Jackson 2 and 3 call
   * this to read a calibration.
   *
   * @throws IllegalArgumentException if it is neither, or a later release saved it
   */
  @JsonCreator
  static Calibration fromMap(Map<String, ?> saved) {
    return fromMap(saved, Map.of());
  }

  /** The same for a formula with functions of your own, as {@code Formula.parse} took them. */
  static Calibration fromMap(
      Map<String, ?> saved, Map<String, ToDoubleFunction<double[]>> functions) {
    return SavedCalibration.read(saved, functions);
  }
}
