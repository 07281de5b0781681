package io.fluxfit.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.Session;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.testing.Programs;
import io.fluxfit.view.FitView.Selection;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

class FitViewTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Selection USUAL = new Selection(null, null, null, null, null, null, null);

  private final FitView view = new FitView();
  private final Sinks.Many<Batch> batches = Sinks.many().unicast().onBackpressureBuffer();
  private final Random random = new Random(6);
  private Session session;

  @AfterEach
  void close() {
    batches.tryEmitComplete();
    session.close();
  }

  private static FitterBuilder line() {
    return Fitter.of("y = a*x + b", "x");
  }

  private void start(FitterBuilder builder) {
    session = builder.observedBy(view.observer()).build().session(Set.of(Event.Type.RESULT));
    session.events(batches.asFlux()).subscribe(event -> {}, error -> {});
  }

  private Batch rows(int count, DoubleUnaryOperator curve) {
    double[] x = IntStream.range(0, count).mapToDouble(i -> random.nextDouble() * 10).toArray();
    double[] y = new double[count];
    for (int i = 0; i < count; i++) y[i] = curve.applyAsDouble(x[i]) + 0.1 * random.nextGaussian();
    return Batch.of(x, y);
  }

  private Batch keyed(int count, IntFunction<String> key) {
    Batch batch = rows(count, x -> x + 1);
    for (int i = 0; i < count; i++) batch.setKey(i, key.apply(i));
    return batch;
  }

  private Batch learn(Batch batch) {
    Sinks.Empty<Void> learned = Sinks.empty();
    batch.setReceipt((accepted, skipped) -> learned.tryEmitEmpty());
    batches.tryEmitNext(batch);
    learned.asMono().block(PATIENCE);
    return batch;
  }

  private static JsonNode json(Mono<String> answer) throws Exception {
    return new ObjectMapper().readTree(answer.block(PATIENCE));
  }

  private OptimizerPath route(String key) {
    return view.plot(session, key).paths.get(0);
  }

  /** A parameter's value at a place along its axis of the grid. */
  private static double along(JsonNode surface, int axis, int place) {
    JsonNode range = surface.at("/axes/" + axis);
    double low = range.get("low").asDouble();
    return low + (range.get("high").asDouble() - low) * place / (surface.get("side").asInt() - 1);
  }

  private static double meanSquare(Batch rows, DoubleUnaryOperator curve) {
    return IntStream.range(0, rows.size())
        .mapToDouble(i -> Math.pow(rows.get(1, i) - curve.applyAsDouble(rows.get(0, i)), 2))
        .average()
        .orElseThrow();
  }

  @Test
  void theSurfaceIsTheLossOfEveryRowWithTheOtherParametersHeld() throws Exception {
    start(Fitter.of("y = a*x^2 + b*x + c", "x"));
    Batch rows = learn(rows(5_000, x -> x * x - 3 * x + 2));
    double b = route(null).result().parameters().get("b");
    JsonNode surface =
        json(view.surface(session, new Selection(null, null, "c", "a", "wide", null, null)));
    int side = surface.get("side").asInt();
    assertThat(surface.get("sampledRows").asInt()).isZero();
    assertThat(surface.get("losses")).hasSize(side * side);
    for (int i = 0; i < side * side; i++) {
      double c = along(surface, 0, i % side);
      double a = along(surface, 1, i / side);
      assertThat(surface.get("losses").get(i).asDouble())
          .isCloseTo(meanSquare(rows, x -> a * x * x + b * x + c), withinPercentage(1e-6));
    }
  }

  @Test
  void aCurvedSurfaceIsExactForFewRowsAndOtherwiseSaysThatItIsSampled() throws Exception {
    start(Fitter.of("y = a*exp(-k*x)", "x"));
    Batch rows = learn(rows(300, x -> 5 * Math.exp(-0.4 * x)));
    JsonNode exact = LossGrid.of(view.plot(session, null), 0, 1, Extent.WIDE);
    double a = along(exact, 0, 3);
    double k = along(exact, 1, 7);
    assertThat(exact.get("sampledRows").asInt()).isZero();
    assertThat(exact.get("losses").get(7 * exact.get("side").asInt() + 3).asDouble())
        .isCloseTo(meanSquare(rows, x -> a * Math.exp(-k * x)), withinPercentage(1e-6));
    learn(rows(5_000, x -> 5 * Math.exp(-0.4 * x)));
    assertThat(json(view.surface(session, USUAL)).get("sampledRows").asInt()).isEqualTo(2_000);
  }

  @Test
  void aLateWatcherGetsThePathFromTheStartInsideTheFrame() throws Exception {
    start(line().optimizer("gd").rate(0.01).start("a", -4).start("b", 9).batch(50).steps(20_000));
    Batch rows = learn(rows(50, x -> 2 * x + 1));
    JsonNode path = json(view.picture(session, USUAL, null)).at("/summary/optimizers/0/path");
    JsonNode steps = path.get("steps");
    assertThat(steps.size()).isLessThan(500);
    assertThat(steps.get(50).asInt()).isEqualTo(50);
    assertThat(steps.get(steps.size() - 1).asInt()).isEqualTo(20_000);
    assertThat(path.at("/losses/0").asDouble())
        .isCloseTo(meanSquare(rows, x -> -4 * x + 9), withinPercentage(1e-6));
    JsonNode axis = json(view.surface(session, USUAL)).at("/axes/0");
    assertThat(path.at("/values/0/0").asDouble()).isEqualTo(-4);
    for (JsonNode a : path.at("/values/0"))
      assertThat(a.asDouble()).isBetween(axis.get("low").asDouble(), axis.get("high").asDouble());
  }

  @Test
  void aRunawayDoesNotStretchTheFrame() throws Exception {
    start(line().optimizer("gd").rate(0.1).batch(50).steps(500));
    learn(rows(50, x -> 2 * x + 1));
    assertThat(route(null).diverged()).isTrue();
    assertThat(Math.abs(route(null).result().parameters().get("a"))).isGreaterThan(1_000);
    assertThat(json(view.surface(session, USUAL)).at("/axes/0/high").asDouble())
        .isBetween(2.0, 200.0);
  }

  @Test
  void thePathStartsAgainWithTheFit() {
    start(line().optimizer("gd").batch(20).steps(30));
    learn(rows(40, x -> x));
    session.resetAll().block(PATIENCE);
    assertThat(route(null).points()).isEmpty();
    learn(rows(20, x -> -x));
    assertThat(route(null).points()).hasSize(31);
    assertThat(route(null).points().get(0).parameters).containsExactly(0, 0);
  }

  @Test
  void thePathStartsAgainAfterAChangeThatResets() {
    start(line().resetOnChange(true));
    learn(rows(2_000, x -> x));
    learn(rows(500, x -> 3 * x));
    OptimizerPath route = route(null);
    assertThat(route.result().history().changes()).isEqualTo(1);
    assertThat(route.points())
        .hasSizeGreaterThan(10)
        .allSatisfy(point -> assertThat(point.parameters[0]).isCloseTo(3, within(1.0)));
  }

  @Test
  void aKeyPastTheFirstGetsAPathAndALargerSampleOnceItIsWatched() throws Exception {
    start(line());
    learn(keyed(20_000, i -> "k" + i % 2_000));
    learn(keyed(600, i -> i % 2 == 0 ? "k0" : "k1999"));
    assertThat(route("k0").points().size()).isGreaterThan(20);
    assertThat(view.plot(session, "k0").snapshot.drawn().rows().size()).isEqualTo(310);
    assertThat(route("k1999").points()).hasSize(1);
    assertThat(view.plot(session, "k1999").snapshot.drawn().rows().size()).isLessThanOrEqualTo(40);
    learn(keyed(600, i -> "k1999"));
    assertThat(route("k1999").points().size()).isGreaterThan(3);
    assertThat(view.plot(session, "k1999").snapshot.drawn().rows().size()).isGreaterThan(600);
  }

  @Test
  void aReplayKeepsItsPictureWhileTheFitGoesOn() throws Exception {
    start(line().optimizer("gd").batch(20).steps(30));
    learn(rows(20, x -> x));
    JsonNode began = json(view.picture(session, USUAL, null));
    String version = began.get("version").asText();
    session.resetAll().block(PATIENCE);
    learn(rows(20, x -> -x));
    Programs.await(
        "a new picture", PATIENCE, () -> json(view.picture(session, USUAL, version)).size() > 1);

    Selection held = new Selection(null, null, null, null, null, null, version);
    assertThat(json(view.picture(session, held, null))).isEqualTo(began);
    Selection lost = new Selection(null, null, null, null, null, null, "no such version");
    assertThat(
            json(view.picture(session, lost, null)).at("/summary/optimizers/0/stepsBefore").asInt())
        .isEqualTo(30);
  }

  @Test
  void aReplayHasTheCurveOfEveryStep() throws Exception {
    start(line().optimizer("gd").rate(0.001).batch(50).steps(2_000));
    learn(rows(50, x -> 2 * x + 1));
    JsonNode replay = json(view.replay(session, USUAL));
    int frame = 0;
    for (PathPoint point : route(null).points()) {
      while (replay.at("/steps/" + (frame + 1)).asLong(Long.MAX_VALUE) <= point.step) frame++;
      double x = replay.at("/x/40").asDouble();
      assertThat(replay.at("/curves/" + frame + "/40").asDouble())
          .isCloseTo(point.parameters[0] * x + point.parameters[1], within(0.01));
    }
    assertThat(frame).isGreaterThan(100);
  }

  @Test
  void stepsCountFromTheRestartAndNoReasonCountsThemOtherwise() throws Exception {
    start(line().optimizer("gd").batch(20).steps(500));
    learn(rows(20, x -> x));
    session.resetAll().block(PATIENCE);
    learn(rows(20, x -> -x));
    JsonNode optimizer = json(view.picture(session, USUAL, null)).at("/summary/optimizers/0");
    assertThat(optimizer.get("convergedAt").asInt()).isBetween(1, 500);
    assertThat(optimizer.get("reason").asText()).doesNotContain("step");
  }

  @Test
  void drawnRowsKeepTheirNumbersAcrossAChangeThatResets() {
    start(line().resetOnChange(true));
    learn(rows(2_000, x -> x));
    Batch later = learn(rows(500, x -> 3 * x));
    assertThat(view.plot(session, null).snapshot.drawn().rows())
        .hasSizeGreaterThan(480)
        .allSatisfy(
            row -> assertThat(row.values[0]).isEqualTo(later.get(0, (int) row.number - 2_001)));
  }

  @Test
  void theCurveHasItsIntervalAndTheTruthOnTheLeftSidesScale() throws Exception {
    start(Fitter.of("log(y) = a*x + b", "x"));
    view.showTruth(key -> Map.of("a", 0.2, "b", 3.0));
    Batch rows = learn(rows(200, x -> Math.exp(0.2 * x + 3)));
    JsonNode picture = json(view.picture(session, USUAL, null));
    JsonNode sample = picture.get("sample");
    assertThat(sample.get("target").asText()).isEqualTo("log(y)");
    assertThat(sample.at("/actual/5").asDouble()).isCloseTo(Math.log(rows.get(1, 5)), within(1e-9));
    double truth = sample.at("/curve/truth/99").asDouble();
    assertThat(truth).isCloseTo(0.2 * sample.at("/curve/x/99").asDouble() + 3, within(1e-9));
    assertThat(truth)
        .isBetween(sample.at("/curve/low/99").asDouble(), sample.at("/curve/high/99").asDouble());
    assertThat(json(view.picture(session, USUAL, picture.get("version").asText()))).hasSize(1);
  }
}
