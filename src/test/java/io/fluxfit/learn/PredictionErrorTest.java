package io.fluxfit.learn;

import static io.fluxfit.testing.Table.LINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fluxfit.Engine;
import io.fluxfit.FitObserver;
import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Prediction;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Span;
import io.fluxfit.testing.Table;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PredictionErrorTest {
  private static final Table ROWS = Table.line(1, 800);

  private static Result last(List<Event> events) {
    return Table.only(Result.class, events).get(0);
  }

  @Test
  void isTheFadedErrorOfThePredictions() {
    List<Event> events =
        ROWS.events(Fitter.of(LINE, "x").halfLife(5), Event.Type.PREDICTION, Event.Type.RESULT);
    double squares = 0;
    double mass = 0;
    for (Prediction row : Table.only(Prediction.class, events)) {
      double weight = row.row() > 6 ? Math.pow(0.5, (ROWS.size() - row.row()) / 100.0) : 0;
      squares += weight * Math.pow(row.predicted() - row.actual(), 2);
      mass += weight;
    }
    assertThat(last(events).predictionRmse()).isCloseTo(Math.sqrt(squares / mass), within(1e-9));
  }

  @ParameterizedTest
  @CsvSource({"1, 0, 1", "1, 0, 4000", "0, 60, 1", "0, 60, 4000"})
  void keepsUpWithAHalfLifeThatHasJustShortened(double ramp, double step, int batch) {
    Table table = Table.line(1, 4_000);
    for (int i = 3_700; i < 4_000; i++) table.y[i] += step + ramp * (i - 3_700);
    FitterBuilder fit = Fitter.of(LINE, "x").halfLife(Span.AUTO);
    double exact =
        last(table.events(fit, Event.Type.PREDICTION, Event.Type.RESULT)).predictionRmse();
    Engine watched =
        fit.observedBy(new FitObserver() {}).build().engine(EnumSet.of(Event.Type.RESULT));
    for (int from = 0; from < 4_000; from += batch)
      Table.feed(watched, table.rows(from, from + batch).batch());
    assertThat(last(Table.finish(watched)).predictionRmse()).isCloseTo(exact, withinPercentage(3));
  }

  @Test
  void survivesARestart() {
    Fitter fitter = Fitter.of(LINE, "x").build();
    EnumSet<Event.Type> types = EnumSet.of(Event.Type.STEP, Event.Type.RESULT);
    Engine before = fitter.engine(types);
    Table.feed(before, ROWS.rows(0, 790).batch());
    Engine after = fitter.engine(types);
    after.restore(null, before.save(null));
    Table.feed(after, ROWS.rows(790, 800).batch());
    assertThat(last(Table.finish(after)).predictionRmse())
        .isBetween(2.5, 3.5)
        .isEqualTo(
            last(ROWS.events(Fitter.of(LINE, "x"), Event.Type.STEP, Event.Type.RESULT))
                .predictionRmse());
  }

  @Test
  void isUnknownWhereNobodyFollowsTheFit() {
    assertThat(ROWS.fit(Fitter.of(LINE, "x")).predictionRmse()).isNaN();
  }
}
