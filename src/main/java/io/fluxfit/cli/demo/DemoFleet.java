package io.fluxfit.cli.demo;

import io.fluxfit.cli.wiring.FitJob;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Skip;
import io.fluxfit.simulate.SimulatedRows;
import io.fluxfit.simulate.Simulation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import reactor.core.publisher.Flux;

/**
 * The demo's fleet. Its troubles repeat every two minutes, so that there are always some to see.
 */
final class DemoFleet extends DemoFit {
  private static final int TICKS_IN_CYCLE = 600;

  /** Rows that each sensor brings at the start, so that the detectors need not warm up. */
  private static final int HISTORY = 300;

  private static final int TICKS_BEFORE_SILENCE = 15;
  private static final int TICKS_BEFORE_SHIFT = 25;
  private static final int TICKS_BETWEEN_BAD_ROWS = 40;
  private static final String SILENT = "goes-silent";
  private static final List<String> KEYS =
      List.of("steady-1", "steady-2", "steady-3", "steady-4", "drifts", "shifts", "spikes", SILENT);

  private final Map<String, SimulatedRows> sensors = new LinkedHashMap<>();
  private final Map<String, Map<String, Double>> truths = new ConcurrentHashMap<>();
  private long ticks;

  DemoFleet() {
    super(
        "reference = gain*raw + offset",
        Map.of("gain", 1.2, "offset", 5.0),
        "--name fleet --key sensor --half-life auto --on-change reset --stale-after 5s");
  }

  @Override
  public Flux<Event> events(FitJob job) {
    return fleet(job, truths, this::nextRows);
  }

  private Batch nextRows() {
    long tick = ticks++;
    long phase = tick % TICKS_IN_CYCLE;
    int rows = tick == 0 ? HISTORY : 1;
    if (phase == 0) KEYS.forEach(key -> sensors.put(key, sensor(key, tick, rows)));
    Batch batch = new Batch(2, rows * KEYS.size());
    sensors.forEach(
        (key, readings) -> {
          if (key.equals(SILENT) && phase > TICKS_BEFORE_SILENCE) return;
          Batch own = readings.next(rows);
          truths.put(key, readings.truth());
          for (int i = 0; i < rows; i++) {
            int row = batch.addRow();
            batch.setKey(row, key);
            batch.set(0, row, own.get(0, i));
            batch.set(1, row, own.get(1, i));
          }
        });
    if (tick % TICKS_BETWEEN_BAD_ROWS == 0) batch.skip(0, Skip.MALFORMED);
    batch.setArrival(System.currentTimeMillis());
    return batch;
  }

  private SimulatedRows sensor(String key, long tick, int firstRows) {
    Simulation sensor = simulation().gaps(0.005).seed(tick + KEYS.indexOf(key));
    return switch (key) {
      case "drifts" -> sensor.drift("offset", 0.004).start();
      case "shifts" -> sensor.shift("gain", 1.3, (long) firstRows + TICKS_BEFORE_SHIFT).start();
      case "spikes" -> sensor.spikes(0.03).start();
      default -> sensor.start();
    };
  }
}
