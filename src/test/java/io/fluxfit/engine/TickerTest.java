package io.fluxfit.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.Fitter;
import io.fluxfit.fit.Observation;
import io.fluxfit.fit.Result;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Scheduler;

/** Time in a view, by a scheduler that the test moves. */
class TickerTest {
  private static final class ManualTimer implements Scheduler {
    long millis = 1_000_000;
    Runnable tick;

    void run(int seconds) {
      for (int i = 0; i < seconds; i++) {
        millis += 1_000;
        tick.run();
      }
    }

    @Override
    public long now(TimeUnit unit) {
      return unit.convert(millis, TimeUnit.MILLISECONDS);
    }

    @Override
    public Disposable schedulePeriodically(Runnable task, long first, long period, TimeUnit unit) {
      tick = task;
      return Disposables.single();
    }

    @Override
    public Disposable schedule(Runnable task) {
      task.run();
      return Disposables.single();
    }

    @Override
    public Worker createWorker() {
      throw new UnsupportedOperationException();
    }
  }

  @Test
  void aPauseOfTheProcessIsNoSilenceInAView() {
    ManualTimer timer = new ManualTimer();
    List<Result> expired = new ArrayList<>();
    Flux<Observation> rows = Flux.just(Observation.of(1, 2).withKey("k")).concatWith(Flux.never());
    Fitter.of("y = a*x + b", "x")
        .scheduler(timer)
        .expireAfter(Duration.ofMinutes(1))
        .build()
        .results(rows)
        .subscribe(expired::add);

    timer.run(10);
    timer.millis += Duration.ofHours(1).toMillis();
    timer.run(10);
    assertThat(expired).isEmpty();
    timer.run(60);
    assertThat(expired).extracting(Result::key).containsExactly("k");
  }
}
