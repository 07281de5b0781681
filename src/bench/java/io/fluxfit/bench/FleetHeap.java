package io.fluxfit.bench;

import io.fluxfit.Engine;
import io.fluxfit.Fitter;
import io.fluxfit.Session;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Loss;
import io.fluxfit.store.DiskStore;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import reactor.core.publisher.Flux;

/**
 * The live heap of a stored fleet in which every key is replaced once. It has no server and no
 * meters, which makes ten times the rows of fleet.py affordable.
 */
public final class FleetHeap {
  private static final int KEYS = 20_000;
  private static final int BATCHES = 6_500;
  private static final int POINTS = 5;

  private FleetHeap() {}

  /**
   * Takes {@code line}, {@code robust} or {@code nonlinear}, and an empty directory for the store.
   */
  public static void main(String[] args) {
    boolean straight = !args[0].equals("nonlinear");
    Fitter fitter =
        Fitter.of(straight ? "y = a*x + b" : "y = a*exp(-b*x)", "x")
            .loss(args[0].equals("robust") ? Loss.HUBER : Loss.MSE)
            .expireAfter(Duration.ofSeconds(20))
            .build();
    try (Session session =
        fitter.session(Set.<Event.Type>of(), DiskStore.open(Path.of(args[1])), Map.of())) {
      session.events(Flux.range(0, BATCHES).map(number -> batch(number, straight))).blockLast();
      System.out.println(args[0] + ": " + session.ask(Engine::totals).block());
    }
  }

  /** One row for each key that is in use. */
  private static Batch batch(int number, boolean straight) {
    SplittableRandom random = new SplittableRandom(number);
    Batch batch = new Batch(2, KEYS);
    for (int key = number * KEYS / BATCHES; batch.size() < KEYS; key++) {
      int row = batch.addRow();
      double x = random.nextDouble(100);
      batch.set(0, row, x);
      batch.set(
          1, row, (straight ? 0.5 * x + 2 : 50 * Math.exp(-0.03 * x)) + random.nextGaussian());
      batch.setKey(row, "s" + key);
    }
    if ((number + 1) % (BATCHES / POINTS) == 0) batch.setReceipt((accepted, skipped) -> report());
    return batch;
  }

  private static void report() {
    System.gc();
    long used = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    System.out.println("live heap " + (used >> 20) + " MiB");
  }
}
