package io.fluxfit.cli.demo;

import io.fluxfit.cli.wiring.FitJob;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.simulate.SimulatedRows;
import io.fluxfit.simulate.Simulation;
import java.util.HashMap;
import java.util.Map;
import reactor.core.publisher.Flux;

/**
 * The demo's clogging filters, on a clock that gains an hour with each tick. One that has clogged
 * is replaced, and its fit notices that and starts again.
 */
final class DemoFilters extends DemoFit {
  private static final String FORMULA = "dp = clean + rate*elapsed";
  private static final double CLEAN = 100;
  private static final int CLOGGED = 250;
  private static final double NOISE = 6;

  /** How long each filter lasts. */
  private static final int[] DAYS = {12, 16, 21, 27, 34, 45};

  private static final int HOUR = 3_600;

  /** The hours that each brings at the start, so that there is a forecast at once. */
  private static final int HISTORY = 96;

  private final SimulatedRows[] filters = new SimulatedRows[DAYS.length];
  private final long start = System.currentTimeMillis() / 1_000 - HISTORY * HOUR;
  private long hours;

  DemoFilters() {
    super(
        FORMULA,
        truth(0),
        "--name filters --key filter --reach " + CLOGGED + " --on-change reset --stale-after 5s");
  }

  private static Map<String, Double> truth(int filter) {
    return Map.of("clean", CLEAN, "rate", (CLOGGED - CLEAN) / (DAYS[filter] * 24.0 * HOUR));
  }

  private static String key(int filter) {
    return "filter-" + (filter + 1);
  }

  @Override
  public Flux<Event> events(FitJob job) {
    Map<String, Map<String, Double>> truths = new HashMap<>();
    for (int filter = 0; filter < DAYS.length; filter++) truths.put(key(filter), truth(filter));
    return fleet(job, truths, this::nextRows);
  }

  private Batch nextRows() {
    Batch batch = new Batch(1, DAYS.length);
    for (long end = hours + (hours == 0 ? HISTORY : 1); hours < end; hours++) {
      for (int filter = 0; filter < DAYS.length; filter++) {
        if (hours % (DAYS[filter] * 24L) == 0)
          filters[filter] =
              new Simulation(FORMULA, truth(filter))
                  .noise(NOISE)
                  .interval(HOUR)
                  .seed(hours + filter)
                  .start();
        int row = batch.addRow();
        batch.setKey(row, key(filter));
        batch.setTime(row, (double) (start + hours * HOUR));
        batch.set(0, row, filters[filter].next(1).get(0, 0));
      }
    }
    batch.setArrival(System.currentTimeMillis());
    return batch;
  }
}
