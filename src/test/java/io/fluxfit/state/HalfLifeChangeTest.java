package io.fluxfit.state;

import static io.fluxfit.testing.Table.LINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fluxfit.Engine;
import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Loss;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Span;
import io.fluxfit.fit.Warning;
import io.fluxfit.testing.Expect;
import io.fluxfit.testing.Table;
import java.util.EnumSet;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HalfLifeChangeTest {
  private static final int BEFORE = 700;
  private static final int ROWS = 760;
  private static final EnumSet<Event.Type> TYPES = EnumSet.of(Event.Type.RESULT, Event.Type.CHANGE);

  /** One row a second, on a line that drifts, so that every weight matters. */
  private static Table rows() {
    Table table = Table.line(1, ROWS);
    for (int i = 0; i < ROWS; i++) table.y[i] += i / 100.0;
    table.times = Table.column(ROWS, i -> 1.8e9 + i);
    return table;
  }

  private static FitterBuilder with(FitterBuilder fit, String halfLife) {
    return halfLife.equals("none")
        ? fit
        : fit.halfLife(halfLife.equals("auto") ? Span.AUTO : Span.parse(halfLife));
  }

  private static Engine carried(Engine from, FitterBuilder fit) {
    Engine engine = fit.build().engine(TYPES);
    engine.restore(null, from.save(null));
    return engine;
  }

  private static double length(String halfLife, Result result) {
    if (halfLife.endsWith("s")) return Span.parse(halfLife).length();
    return Double.isNaN(result.halfLife()) ? Double.POSITIVE_INFINITY : result.halfLife();
  }

  static Stream<String> formulas() {
    return Stream.of(LINE, "y = exp(a)*x + b");
  }

  @ParameterizedTest
  @CsvSource({
    "100, 20",
    "20, 100",
    "none, 50",
    "50, none",
    "3, 40",
    "40, 3",
    "100s, 20s",
    "100, 20s",
    "100s, 20",
    "none, 50s",
    "50s, none",
    "auto, 30",
    "auto, none",
    "auto, 30s",
    "none, auto",
    "400, auto"
  })
  void everyRowKeepsItsWeightAndFadesAtTheNewPace(String from, String to) {
    for (String formula : formulas().toList()) {
      // Under auto, kept rows are weighed anew by their ages as soon as a half-life is chosen.
      if (to.equals("auto") && !formula.equals(LINE)) continue;
      Table table = rows();
      Engine first = with(Fitter.of(formula, "x"), from).build().engine(TYPES);
      Table.feed(first, table.rows(0, BEFORE).batch());
      Table.finish(first);
      Result was = first.results(null).get(0);
      // It is saved again before any row has come, and once more after some.
      Engine engine =
          carried(
              carried(first, with(Fitter.of(formula, "x"), to)), with(Fitter.of(formula, "x"), to));
      Result opened = engine.results(null).get(0);
      assertThat(opened.effectiveN()).isCloseTo(was.effectiveN(), withinPercentage(1e-6));
      assertThat(opened.parameters()).isEqualTo(was.parameters());
      Table.feed(engine, table.rows(BEFORE, BEFORE + 5).batch());
      engine = carried(engine, with(Fitter.of(formula, "x"), to));
      int end = to.equals("auto") ? BEFORE + 6 : ROWS;
      Table.feed(engine, table.rows(BEFORE + 5, end).batch());
      Result now = Table.only(Result.class, Table.finish(engine)).get(0);

      // A memory that comes to time from rows starts to fade with its next row.
      int since = to.endsWith("s") && !from.endsWith("s") ? BEFORE : BEFORE - 1;
      Table weighted = table.rows(0, end);
      weighted.weights =
          Table.column(
              end,
              i ->
                  Math.pow(
                      0.5,
                      Math.max(0, BEFORE - 1 - i) / length(from, was)
                          + (end - 1 - Math.max(i, since)) / length(to, now)));
      double[] exact = weighted.exactLine();
      double a = now.parameters().get("a");
      assertThat(formula.equals(LINE) ? a : Math.exp(a))
          .as(formula)
          .isCloseTo(exact[0], within(1e-6));
      assertThat(now.parameters().get("b")).as(formula).isCloseTo(exact[1], within(1e-5));
      assertThat(now.n()).isEqualTo(end);
      assertThat(now.standardErrors().get("a")).isPositive();
    }
  }

  @Test
  void foldedRowsAndFirstOrderRulesAreCarriedToo() {
    Table table = rows();
    for (UnaryOperator<FitterBuilder> kind :
        List.<UnaryOperator<FitterBuilder>>of(
            fit -> fit.loss(Loss.parse("huber:100")).maxRows(200), fit -> fit.optimizer("adam"))) {
      Engine first = kind.apply(Fitter.of(LINE, "x")).build().engine(TYPES);
      Table.feed(first, table.rows(0, BEFORE).batch());
      Engine engine = carried(first, kind.apply(Fitter.of(LINE, "x")).halfLife(50));
      Table.feed(engine, table.rows(BEFORE, ROWS).batch());
      table.weights =
          Table.column(ROWS, i -> Math.pow(0.5, (ROWS - 1 - Math.max(i, BEFORE - 1)) / 50.0));
      Expect.close(
          Table.only(Result.class, Table.finish(engine)).get(0).parameters(),
          1e-4,
          table.exactLine());
      table.weights = null;
    }
  }

  @ParameterizedTest
  @CsvSource({"none, 30", "30, none", "100, 30"})
  void aWindowWeighsItsRowsByTheirAges(String from, String to) {
    Table table = rows();
    Engine first = with(Fitter.of(LINE, "x").window(200), from).build().engine(TYPES);
    Table.feed(first, table.rows(0, BEFORE).batch());
    Engine engine = carried(first, with(Fitter.of(LINE, "x").window(200), to));
    Table.feed(engine, table.rows(BEFORE, ROWS).batch());
    Result want = table.fit(with(Fitter.of(LINE, "x").window(200), to));
    Expect.close(
        Table.only(Result.class, Table.finish(engine)).get(0).parameters(),
        1e-9,
        want.parameters().get("a"),
        want.parameters().get("b"));
  }

  @Test
  void theDriftWarningDoesNotOfferAutoToAFitThatHasJustTakenIt() {
    Engine first = Fitter.of(LINE, "x").halfLife(1_000).build().engine(TYPES);
    Table.feed(first, rows().batch());
    Result opened = carried(first, with(Fitter.of(LINE, "x"), "auto")).results(null).get(0);
    assertThat(opened.warnings().toString()).contains("drift").doesNotContain("follows the drift");
  }

  @Test
  void aDriftThatAutoHasFollowedIsNoShapeUnderTheNextHalfLife() {
    Table table = Table.line(1, 1_600);
    for (int i = 0; i < 1_600; i++) table.y[i] += table.x[i] * i / 1_000;
    Batch batch = table.batch();
    for (int i = 0; i < 1_600; i++) batch.setKey(i, "k");
    Engine first = with(Fitter.of(LINE, "x"), "auto").build().engine(TYPES);
    Table.feed(first, batch);
    Engine engine = Fitter.of(LINE, "x").halfLife(100).build().engine(TYPES);
    engine.restore("k", first.save("k"));
    assertThat(engine.results("k").get(0).codedWarnings())
        .extracting(Warning::code)
        .doesNotContain(Warning.Code.SHAPE);
  }

  @Test
  void autoGoesOnToFollowADriftThatItInherits() {
    for (String formula : formulas().toList()) {
      Table table = Table.line(2, 1_500);
      for (int i = 0; i < 1_500; i++) table.y[i] += i / 10.0;
      Engine first = Fitter.of(formula, "x").halfLife(300).build().engine(TYPES);
      Table.feed(first, table.rows(0, BEFORE).batch());
      Engine engine = carried(first, with(Fitter.of(formula, "x"), "auto"));
      Table.feed(engine, table.rows(BEFORE, 1_500).batch());
      Result result = Table.only(Result.class, Table.finish(engine)).get(0);
      assertThat(result.halfLife()).isLessThan(20);
      assertThat(result.parameters().get("b")).isCloseTo(152, within(5.0));
    }
  }
}
