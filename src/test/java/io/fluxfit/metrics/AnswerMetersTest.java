package io.fluxfit.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.Engine;
import io.fluxfit.Fitter;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Result;
import io.fluxfit.testing.Table;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class AnswerMetersTest {
  private final SimpleMeterRegistry registry = new SimpleMeterRegistry();
  private final FitMetrics metrics = new FitMetrics(registry);

  private double gauge(String name, String... tags) {
    return registry.get("fluxfit." + name).tags(tags).gauge().value();
  }

  @Test
  void theyShowTheResult() {
    Result result =
        Table.line(1, 300)
            .fit(
                Fitter.of(Table.LINE, "x")
                    .halfLife(500)
                    .reach(102)
                    .derive("run", "1/a")
                    .observedBy(metrics));
    assertThat(gauge("derived", "name", "run")).isEqualTo(result.derived().get("run").value());
    assertThat(gauge("derived.low", "name", "run")).isEqualTo(result.derived().get("run").low());
    assertThat(gauge("derived.high", "name", "run")).isEqualTo(result.derived().get("run").high());
    assertThat(gauge("reach.remaining", "estimate", "early"))
        .isEqualTo(result.reach().low() - result.ranges().get("x").high());
    assertThat(gauge("half.life.rows")).isEqualTo(500);
  }

  @Test
  void aReachIsUnknownThenInSecondsThenNever() {
    Table table = Table.curve(1, 40, i -> 1.8e9 + i, t -> 20 - Math.abs(t - 1.8e9 - 20), 0);
    table.times = table.x;
    Engine engine =
        Fitter.of("y ~ t", "t")
            .window(10)
            .reach(50)
            .observedBy(metrics)
            .build()
            .engine(Set.of(Event.Type.RESULT));
    Table.feed(engine, table.rows(0, 1).batch());
    Table.finish(engine);
    assertThat(gauge("reach.remaining", "estimate", "best")).isNaN();
    Table.feed(engine, table.rows(1, 20).batch());
    Table.finish(engine);
    assertThat(gauge("reach.remaining.seconds", "estimate", "best")).isCloseTo(31, within(1e-3));
    assertThat(registry.find("fluxfit.reach.remaining").gauges()).isEmpty();
    Table.feed(engine, table.rows(20, 40).batch());
    Table.finish(engine);
    assertThat(gauge("reach.remaining.seconds", "estimate", "early")).isInfinite();
  }
}
