package io.fluxfit.bench;

import io.fluxfit.Fitter;
import io.fluxfit.LiveFit;
import io.fluxfit.fit.Observation;
import io.fluxfit.store.DiskStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.commons.io.file.PathUtils;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/**
 * The rate of {@link LiveFit#add}: one at a time, from eight threads, and as a stream. The
 * arguments are the number of keys and, if it is not a line, the formula of x.
 */
public final class LiveRate {
  private static final int THREADS = 8;

  private final Fitter fitter;
  private final String[] keys;

  private LiveRate(int keyCount, String formula) {
    fitter = Fitter.of(formula, "x").build();
    keys = Flux.range(0, keyCount).map(key -> "s" + key).toStream().toArray(String[]::new);
  }

  public static void main(String[] args) throws IOException {
    new LiveRate(Integer.parseInt(args[0]), args.length > 1 ? args[1] : "y = a*x + b").run();
  }

  private void run() throws IOException {
    for (boolean stored : new boolean[] {false, true}) {
      int few = stored ? 2_000 : 20_000;
      int many = 400_000;
      time("one at a time", stored, few, fit -> rows(few).concatMap(fit::add).blockLast());
      time(
          THREADS + " threads",
          stored,
          many,
          fit ->
              Flux.range(0, THREADS)
                  .flatMap(
                      thread ->
                          rows(many / THREADS)
                              .flatMap(fit::add)
                              .subscribeOn(Schedulers.boundedElastic()))
                  .blockLast());
      time("addAll", stored, many, fit -> fit.addAll(rows(many)).block());
    }
  }

  private Flux<Observation> rows(int count) {
    return Flux.range(0, count)
        .map(
            row -> {
              double x = 1 + row * 37 % 101;
              return Observation.of(x, 0.5 * x + 2 + row * 13 % 7 / 7.0)
                  .withKey(keys[row % keys.length]);
            });
  }

  /** The first of two rounds warms up. */
  private void time(String name, boolean stored, int rows, Consumer<LiveFit> feed)
      throws IOException {
    double seconds = 0;
    double cpuSeconds = 0;
    for (int round = 0; round < 2; round++) {
      Path folder = Files.createTempDirectory("fluxfit");
      try (LiveFit fit = stored ? fitter.start(DiskStore.open(folder)) : fitter.start()) {
        long began = System.nanoTime();
        double cpuBefore = cpuSeconds();
        feed.accept(fit);
        seconds = (System.nanoTime() - began) / 1e9;
        cpuSeconds = cpuSeconds() - cpuBefore;
      }
      PathUtils.deleteDirectory(folder);
    }
    System.out.printf(
        "%-9s %-14s %,10.0f rows/s %8.2f us of CPU a row%n",
        stored ? "on disk" : "in memory", name, rows / seconds, 1e6 * cpuSeconds / rows);
  }

  private static double cpuSeconds() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
  }
}
