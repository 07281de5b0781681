package io.fluxfit;

import static io.fluxfit.testing.Table.LINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.fit.Event;
import io.fluxfit.fit.Loss;
import io.fluxfit.fit.Observation;
import io.fluxfit.fit.Prediction;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Status;
import io.fluxfit.fit.Step;
import io.fluxfit.inference.Covariance;
import io.fluxfit.inference.FittedCurve;
import io.fluxfit.testing.Expect;
import io.fluxfit.testing.Table;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

class FitterTest {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  static Stream<Named<Fitter>> fitters() {
    return Stream.of(
        Named.of("one step for each row", Fitter.of(LINE, "x").build()),
        Named.of("with a clock", Fitter.of(LINE, "x").staleAfter(Duration.ofHours(1)).build()));
  }

  @ParameterizedTest
  @MethodSource("fitters")
  void backpressureAndCancellationReachTheSource(Fitter fitter) {
    AtomicLong taken = new AtomicLong();
    AtomicBoolean cancelled = new AtomicBoolean();
    Flux<Observation> source =
        Table.line(1, 1000)
            .observations()
            .doOnNext(row -> taken.incrementAndGet())
            .doOnCancel(() -> cancelled.set(true));
    StepVerifier.create(source.transform(fitter::steps), 0)
        .expectSubscription()
        .thenRequest(3)
        .assertNext(step -> assertThat(step.status()).isEqualTo(Status.WARMING_UP))
        .expectNextCount(1)
        .assertNext(step -> assertThat(step.status()).isEqualTo(Status.CONVERGED))
        .expectNoEvent(Duration.ofMillis(50))
        .thenCancel()
        .verify(PATIENCE);
    assertThat(taken.get()).isBetween(3L, 7L);
    assertThat(cancelled).isTrue();
  }

  @ParameterizedTest
  @MethodSource("fitters")
  void anErrorFollowsTheStepsBeforeIt(Fitter fitter) {
    Flux<Observation> source =
        Table.line(1, 5).observations().concatWith(Flux.error(new IOException("unplugged")));
    StepVerifier.create(fitter.steps(source), 1)
        .expectNextCount(1)
        .thenRequest(10)
        .expectNextCount(4)
        .expectError(IOException.class)
        .verify(PATIENCE);
  }

  @ParameterizedTest
  @MethodSource("fitters")
  void eachSubscriptionStartsAfresh(Fitter fitter) {
    Flux<Step> steps = Table.line(1, 20).observations().transform(fitter::steps);
    assertThat(steps.collectList().block(PATIENCE))
        .hasSize(20)
        .isEqualTo(steps.collectList().block(PATIENCE));
  }

  @ParameterizedTest
  @MethodSource("fitters")
  void onErrorContinueSkipsWrongRowsAndNotTheSourcesError(Fitter fitter) {
    Flux<Observation> rows =
        Flux.range(0, 20)
            .map(
                i ->
                    i % 4 == 0
                        ? Observation.of(1, 2, 3)
                        : Observation.of(i, Math.floorDiv(12, i - 5)));
    List<Throwable> skipped = new ArrayList<>();
    StepVerifier.create(fitter.results(rows).onErrorContinue((error, row) -> skipped.add(error)))
        .assertNext(result -> assertThat(result.n()).isEqualTo(14))
        .expectComplete()
        .verify(PATIENCE);
    assertThat(skipped).hasSize(6);
    Flux<Observation> broken = rows.concatWith(Flux.error(new IOException("unplugged")));
    StepVerifier.create(fitter.steps(broken).onErrorContinue((error, row) -> {}))
        .expectNextCount(14)
        .expectError(IOException.class)
        .verify(PATIENCE);
  }

  @Test
  void aVirtualClockStartsAtZero() {
    Fitter fitter = Fitter.of("y = a*elapsed + b").halfLife(Duration.ofHours(1)).build();
    StepVerifier.withVirtualTime(
            () ->
                fitter.results(
                    Flux.interval(Duration.ZERO, Duration.ofSeconds(1))
                        .take(5)
                        .map(second -> Observation.of(3.0 * second + 1))))
        .thenAwait(Duration.ofSeconds(5))
        .assertNext(
            result -> {
              assertThat(result.n()).isEqualTo(5);
              Expect.close(result.parameters(), 1e-9, 3, 1);
            })
        .expectComplete()
        .verify(PATIENCE);
  }

  @Test
  void aSourceThatBlocksGetsEachStepBeforeItsNextRow() {
    AtomicLong steps = new AtomicLong();
    List<Long> stepsBeforeRow = new ArrayList<>();
    Flux<Observation> rows =
        Table.line(1, 4).observations().doOnNext(row -> stepsBeforeRow.add(steps.get()));
    Fitter.of(LINE, "x")
        .staleAfter(Duration.ofHours(1))
        .build()
        .steps(rows)
        .subscribe(step -> steps.incrementAndGet());
    assertThat(stepsBeforeRow).containsExactly(0L, 1L, 2L, 3L);
  }

  @Test
  void aLongDescentIsMadeOnDemand() {
    Fitter fitter = Fitter.of(LINE, "x").optimizer("gd").batch(10).steps(Integer.MAX_VALUE).build();
    StepVerifier.create(fitter.steps(Table.line(1, 10).observations()).map(Step::step), 2)
        .expectNext(1L, 2L)
        .thenCancel()
        .verify(PATIENCE);
  }

  @Test
  void observationsFollowTheOrderInWhichTheInputsWereNamed() {
    Fitter fitter = Fitter.of("y = a*u + b*v", "v", "u").build();
    Flux<Observation> rows =
        Flux.just(Observation.of(1, 0, 5), Observation.of(0, 1, 7), Observation.of(1, 1, 12));
    Expect.close(fitter.results(rows).blockLast(PATIENCE).parameters(), 1e-12, 7, 5);
    StepVerifier.create(fitter.steps(Flux.just(Observation.of(1, 2))))
        .expectErrorMessage("an observation has 2 values, but the fit needs [v, u, y]")
        .verify(PATIENCE);
  }

  @Test
  void aRowIsPredictedBeforeItIsLearned() {
    Table table =
        new Table(
            new double[] {1, 2, 3, 4, 5, 6}, new double[] {2.1, 3.9, 6.2, 7.8, 10.1, Double.NaN});
    List<Event> events =
        Fitter.of(LINE, "x").build().events(table.observations()).collectList().block(PATIENCE);
    List<Prediction> predictions = Table.only(Prediction.class, events);
    assertThat(predictions).extracting(Prediction::row).containsExactly(4L, 5L, 6L);
    assertThat(predictions.get(0).predicted()).isCloseTo(8.1667, within(1e-4));
    assertThat(predictions.get(2).low()).isCloseTo(11.99 - 0.8710, within(1e-4));
    assertThat(predictions.get(2).actual()).isNaN();

    Result result = Table.only(Result.class, events).get(0);
    assertThat(result.n()).isEqualTo(5);
    Covariance known = Covariance.of(result);
    Covariance rebuilt =
        Covariance.of(
            result.model(),
            result.errors(),
            known.factor(),
            known.variance(),
            known.degreesOfFreedom(),
            known.varianceDegreesOfFreedom());
    assertThat(
            new FittedCurve(result.model())
                .sibling(result.parameters(), rebuilt, result.ranges())
                .predict(6)
                .high())
        .isCloseTo(predictions.get(2).high(), within(1e-10));
  }

  @Test
  void aReadingOfUnknownWeightIsPredictedAsAUsualOne() {
    Table table = Table.line(1, 50);
    double high = table.fit(Fitter.of(LINE, "x")).calibration().predict(20).high();
    table.weights = Table.column(50, i -> 100);
    assertThat(table.fit(Fitter.of(LINE, "x")).calibration().predict(20).high())
        .isCloseTo(high, within(1e-9));
  }

  @Test
  void anObservationCarriesItsWeight() {
    Flux<Observation> rows = Flux.just(Observation.of(1, 2), Observation.of(1, 6).withWeight(3));
    Expect.close(
        Fitter.of("y = a*x", "x").build().results(rows).blockLast(PATIENCE).parameters(), 1e-12, 5);
  }

  @Test
  void aSilentSensorTurnsStaleAndThenExpires() {
    Fitter fitter =
        Fitter.of(LINE, "x")
            .staleAfter(Duration.ofSeconds(10))
            .expireAfter(Duration.ofMinutes(1))
            .build();
    StepVerifier.withVirtualTime(
            () ->
                fitter.events(
                    Table.line(1, 5)
                        .observations()
                        .map(row -> row.withKey("k"))
                        .concatWith(Flux.never()),
                    EnumSet.of(Event.Type.STEP, Event.Type.RESULT)))
        .thenAwait(Duration.ofSeconds(2))
        .expectNextCount(5)
        .expectNoEvent(Duration.ofSeconds(7))
        .thenAwait(Duration.ofSeconds(4))
        .assertNext(event -> assertThat(((Step) event).status()).isEqualTo(Status.STALE))
        .thenAwait(Duration.ofMinutes(1))
        .assertNext(event -> assertThat(((Result) event).n()).isEqualTo(5))
        .thenCancel()
        .verify(PATIENCE);
  }

  @Test
  void refusesWhatCannotWorkBeforeAnyData() {
    Map<String, UnaryOperator<FitterBuilder>> refusals =
        Map.of(
            "auto takes no `rate`", fitter -> fitter.rate(0.1),
            "none for b", fitter -> fitter.optimizer("gd").rate("a", 0.1),
            "names 'c'", fitter -> fitter.start("c", 1),
            "outside its bounds", fitter -> fitter.start("a", -1).bounds("a", 0, 1),
            "`minibatch` needs a first-order", fitter -> fitter.minibatch(10),
            "nothing for a window", fitter -> fitter.optimizer("adam").minibatch(10).window(50),
            "cannot settle", fitter -> fitter.optimizer("adam").loss(Loss.MAE),
            "above the 2 parameters", fitter -> fitter.window(2),
            "unknown optimizer 'sgd'", fitter -> fitter.optimizer("sgd"));
    refusals.forEach(
        (message, setting) ->
            assertThatThrownBy(() -> setting.apply(Fitter.of(LINE, "x")).build())
                .hasMessageContaining(message));
  }
}
