package io.fluxfit.testing;

import io.fluxfit.Fitter;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Observation;
import io.fluxfit.fit.Result;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.File;
import java.time.Instant;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;

/** What the manual's examples take for granted, and the program that runs them. */
public class ManualContext {
  protected record Reading(String sensor, Instant time, Double raw, Double reference) {}

  protected static final double[] raw = IntStream.range(0, 50).mapToDouble(Line::x).toArray();
  protected static final double[] reference = IntStream.range(0, 50).mapToDouble(Line::y).toArray();
  protected static final Flux<Reading> readings =
      Flux.range(0, raw.length)
          .map(i -> new Reading("s1", Instant.ofEpochSecond(60L * i), raw[i], reference[i]));
  protected static final Flux<Observation> observations =
      readings.map(reading -> Observation.of(reading.raw, reading.reference));
  protected static final Flux<Batch> batches =
      Flux.defer(() -> Flux.just(Batch.of(raw, reference)));
  protected static final MeterRegistry registry = new SimpleMeterRegistry();
  protected static final Fitter fitter = Fitter.of("reference = gain*raw + offset", "raw").build();
  protected static final Result result = fitter.results(observations).blockLast();

  protected ManualContext() {}

  /** Runs these classes in turn, each in an empty working directory. */
  public static void main(String[] classes) throws Exception {
    Hooks.onErrorDropped(
        error -> {
          error.printStackTrace();
          System.exit(1);
        });
    if (!new File("").getAbsoluteFile().getName().equals("work"))
      throw new IllegalStateException("it empties its directory, which ManualExample must make");
    for (String name : classes) {
      FileUtils.cleanDirectory(new File("."));
      Class.forName(name).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
      System.out.println("ran " + name);
    }
  }
}
