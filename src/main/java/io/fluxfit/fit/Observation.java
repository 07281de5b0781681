package io.fluxfit.fit;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One immutable row of data: its values, and if need be a key, a time and a weight.
 *
 * <pre>{@code
 * Observation.of(512, 258.1).withKey("s1").at(Instant.now())
 * }</pre>
 *
 * <p>NaN stands for a missing value; without a target a row is only predicted. {@code
 * Fitter.mapper} makes observations from your own types, by name.
 */
public final class Observation {
  private final double[] values;
  private final @Nullable String key;
  private final @Nullable Instant time;
  private final double weight;

  private Observation(
      double[] values, @Nullable String key, @Nullable Instant time, double weight) {
    this.values = values;
    this.key = key;
    this.time = time;
    this.weight = weight;
  }

  /** One input and the target. */
  public static Observation of(double input, double target) {
    return new Observation(new double[] {input, target}, null, null, 1);
  }

  /** The inputs, in the order in which the fitter names them, and then the target. */
  public static Observation of(double... values) {
    return new Observation(values.clone(), null, null, 1);
  }

  /** The same row, for the fit of this key. */
  public Observation withKey(String newKey) {
    return new Observation(values, newKey, time, weight);
  }

  /** The same row, measured at this time. Without one, its time is when it arrives. */
  public Observation at(Instant measured) {
    return new Observation(values, key, Objects.requireNonNull(measured), weight);
  }

  /** The same row with a weight, as one over its variance. */
  public Observation withWeight(double newWeight) {
    return new Observation(values, key, time, newWeight);
  }

  /** A copy of its values, in the order of the fit's columns. */
  public double[] values() {
    return values.clone();
  }

  /** Its key, or null. */
  public @Nullable String key() {
    return key;
  }

  /** When it was measured, or null. */
  public @Nullable Instant time() {
    return time;
  }

  /** Its weight; 1 unless it was given one. */
  public double weight() {
    return weight;
  }

  /**
   * Appends this row to a batch.
   *
   * @param names what its values stand for
   */
  public void appendTo(Batch batch, List<String> names) {
    if (values.length != names.size()) {
      throw new IllegalArgumentException(
          "an observation has " + values.length + " values, but the fit needs " + names);
    }
    int row = batch.addRow();
    for (int column = 0; column < values.length; column++) batch.set(column, row, values[column]);
    if (key != null) batch.setKey(row, key);
    if (time != null) batch.setTime(row, time.getEpochSecond() + time.getNano() / 1e9);
    if (weight == 1 && !batch.isWeighted()) return;
    for (int earlier = batch.isWeighted() ? row : 0; earlier < row; earlier++)
      batch.setWeight(earlier, 1);
    batch.setWeight(row, weight);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Observation row
        && Arrays.equals(values, row.values)
        && Objects.equals(key, row.key)
        && Objects.equals(time, row.time)
        && weight == row.weight;
  }

  @Override
  public int hashCode() {
    return Objects.hash(Arrays.hashCode(values), key, time, weight);
  }

  @Override
  public String toString() {
    return (key == null ? "" : key + " ") + Arrays.toString(values);
  }
}
