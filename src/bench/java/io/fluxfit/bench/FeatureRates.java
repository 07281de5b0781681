package io.fluxfit.bench;

import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Errors;
import io.fluxfit.fit.Observation;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Span;
import io.fluxfit.testing.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import reactor.core.publisher.Flux;

/** Each feature through {@link Fitter#results}, on a line with a row each second. */
public final class FeatureRates {
  private static final int FEW = 1_000;
  private static final int MANY = 1_000_000;
  private static final Table ROWS = Table.line(1, MANY);

  private FeatureRates() {}

  private static FitterBuilder line() {
    return Fitter.of(Table.LINE, "x");
  }

  public static void main(String[] args) {
    Map<String, FitterBuilder> features = new LinkedHashMap<>();
    features.put("A line", line());
    features.put("Classical errors", line().errors(Errors.CLASSICAL));
    features.put("Known sigmas", line().absoluteWeights(true));
    features.put("Derive and reach", line().derive("zero", "-b/a").reach(100));
    features.put("Half-life auto", line().halfLife(Span.AUTO));
    features.put("Every hour", line().every(Duration.ofHours(1)));
    features.put("Runs", line().runs(Duration.ofHours(1)));
    features.put("A lag", Fitter.of("y = a*x + b*lag(x, 90s) + c", "x"));
    features.put("Join", line().join(Duration.ofSeconds(5)));
    features.put("Average", line().average(Duration.ofMinutes(1)));
    System.out.printf("%n| Feature | %,d rows | %,d rows |%n| --- | --- | --- |%n", FEW, MANY);
    features.forEach(
        (name, builder) -> {
          Fitter fitter = builder.build();
          double many = medianMillis(fitter, MANY, 5);
          System.out.printf(
              "| %s | %.2f ms | %.0f ms |%n", name, medianMillis(fitter, FEW, 501), many);
        });
  }

  private static double medianMillis(Fitter fitter, int rows, int rounds) {
    double[] millis = new double[rounds];
    for (int round = 0; round < rounds; round++) {
      long began = System.nanoTime();
      Result last =
          Flux.range(0, rows)
              .map(i -> Observation.of(ROWS.x[i], ROWS.y[i]).at(Instant.ofEpochSecond(i)))
              .transform(fitter::results)
              .blockLast();
      millis[round] = (System.nanoTime() - began) / 1e6;
      if (last == null || !last.usable()) throw new IllegalStateException("no usable fit: " + last);
    }
    Arrays.sort(millis);
    return millis[rounds / 2];
  }
}
