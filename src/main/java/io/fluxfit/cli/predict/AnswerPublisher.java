package io.fluxfit.cli.predict;

import com.fasterxml.jackson.core.JsonGenerator;
import io.fluxfit.cli.wiring.Outlet;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Calibration.Estimate;
import io.fluxfit.fit.Prediction;
import io.fluxfit.write.EventJson;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Sends answers to a broker, as the prediction events of a fit would go, but drops none. */
final class AnswerPublisher {
  /** Fewer than an outlet keeps for a broker that is away. */
  private static final int MOST_UNCONFIRMED = 5_000;

  private final Outlet outlet;
  private final String name;
  private final SavedFitCursor cursor;
  private final boolean solves;
  private final BooleanSupplier stopped;
  private int unconfirmed;

  AnswerPublisher(
      Outlet outlet, String name, SavedFitCursor cursor, RowNeeds needs, BooleanSupplier stopped) {
    this.stopped = stopped;
    this.outlet = outlet;
    this.name = name;
    this.cursor = cursor;
    solves = needs.solved >= 0;
  }

  void send(Batch batch, int row, Estimate answer, @Nullable Estimate target) throws IOException {
    Prediction event =
        new Prediction(
            name,
            batch.key(row),
            cursor.fit().optimizer(),
            cursor.rowNumber(),
            answer.predicted(),
            answer.low(),
            answer.high(),
            cursor.actual(),
            answer.extrapolated(),
            target,
            OwnColumns.time(batch, row),
            0);
    outlet.sender().accept(event, solves ? asSolution(event) : EventJson.bytes(event));
    if (++unconfirmed == MOST_UNCONFIRMED) awaitConfirmation();
  }

  /**
   * Waits until the broker has every answer, so that their readings may be acknowledged.
   *
   * @throws IllegalStateException if it will not get them all
   */
  void awaitConfirmation() {
    if (unconfirmed == 0) return;
    while (!outlet.drained().getAsBoolean())
      if (stopped.getAsBoolean())
        throw new IllegalStateException("stopped before the broker had confirmed every answer");
    if (outlet.dropped().getAsLong() > 0)
      throw new IllegalStateException("an answer could not be published, so reading ends here");
    unconfirmed = 0;
  }

  private static byte[] asSolution(Prediction event) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = EventJson.generator(bytes)) {
      Instant time = event.time();
      json.writeStartObject();
      json.writeStringField("type", event.type().label());
      json.writeStringField("fit", event.fit());
      json.writeStringField("key", event.key());
      json.writeStringField("time", time == null ? null : time.toString());
      EventJson.field(json, "solved", event.predicted());
      EventJson.field(json, "low", event.low());
      EventJson.field(json, "high", event.high());
      EventJson.field(json, "actual", event.actual());
      json.writeBooleanField("extrapolated", event.extrapolated());
      json.writeEndObject();
    }
    return bytes.toByteArray();
  }
}
