package io.fluxfit.fit;

import com.fasterxml.jackson.annotation.JsonValue;
import io.fluxfit.write.EventMaps;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Something that a fit reports: a {@link Step}, a {@link Prediction}, an {@link Anomaly}, a {@link
 * Change} or a {@link Result}. {@code Fitter.events} and {@code LiveFit.events} give them.
 *
 * <p>Events are immutable, and a number that is unknown is NaN. Jackson 2 and 3 write one as {@link
 * #toMap} gives it.
 */
public sealed interface Event permits Step, Prediction, Anomaly, Change, Result {
  /** The kinds of event. */
  enum Type {
    STEP,
    PREDICTION,
    ANOMALY,
    CHANGE,
    RESULT;

    private final String label = name().toLowerCase(Locale.ROOT);

    /** The name in JSON and on the command line. */
    public String label() {
      return label;
    }
  }

  /** Its kind. */
  Type type();

  /** The name of the fit. */
  String fit();

  /** The key, or null where there is one fit for all rows. */
  @Nullable String key();

  /** The name of the optimizer. */
  String optimizer();

  /**
   * When its row was measured; for a step or a result, the latest row that was learned. A live row
   * that does not say has the time of its arrival. Null if neither is known.
   */
  @Nullable Instant time();

  /** The run that it belongs to, counted from 1 for each key; 0 unless runs are fitted apart. */
  long run();

  /**
   * Its JSON, with its {@code type}, as a new map of maps, lists, strings, numbers and booleans. A
   * number that is unknown is null there. Jackson 2 and 3 write an event as this map.
   */
  @JsonValue
  default Map<String, @Nullable Object> toMap() {
    return EventMaps.of(this);
  }
}
