package io.fluxfit.assess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.Fitter;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Observation;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Score;
import io.fluxfit.fit.Settings;
import io.fluxfit.formula.Model;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

@Timeout(120)
class HoldoutRankingTest {
  private static final Fitter LINE = Fitter.of("y = a*x + b", "x", "z").build();
  private static final Fitter PLANE = Fitter.of("y = a*x + c*z + b", "x", "z").build();

  private static List<Observation> plane(int count, long seed) {
    Random random = new Random(seed);
    return IntStream.range(0, count)
        .mapToObj(
            i -> {
              double x = random.nextDouble();
              double z = random.nextDouble();
              return Observation.of(x, z, 2 * x + z + 0.1 * random.nextGaussian());
            })
        .toList();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aComparisonAgreesWithTheScoreOfAFitOfTheFirstRows(long seed) {
    Flux<Observation> rows = Flux.fromIterable(plane(400, seed));
    List<Score> ranking = Fitter.compare(List.of(LINE, PLANE), rows, 0.25).block();
    Result fit = PLANE.results(rows.take(300)).blockLast();
    assertThat(ranking.get(0))
        .usingRecursiveComparison()
        .withEqualsForType((a, b) -> Math.abs(a - b) < 1e-8, Double.class)
        .isEqualTo(Fitter.score(fit, rows.skip(300)).block());
    assertThat(ranking.get(0).holdoutRmse()).isCloseTo(0.1, within(0.03));
  }

  @Test
  void rowsThatGoToDiskGiveTheSameRanking() {
    assertThat(rank(0)).isEqualTo(rank(Long.MAX_VALUE)).isEqualTo(rank(400_000));
  }

  private static List<Score> rank(long heapBytes) {
    List<Settings> formulas = List.of(LINE.settings(), PLANE.settings());
    Model joint = Columns.of(formulas.stream().map(Settings::model).toList());
    Batch batch = new Batch(3, 1);
    for (Observation row : plane(5000, 1))
      row.withKey("s" + batch.size() % 3)
          .withWeight(1 + batch.size() % 2)
          .appendTo(batch, joint.columns());
    batch.set(1, 4000, Double.NaN);
    try (HoldoutRanking comparison = new HoldoutRanking(joint, formulas, 0.3, heapBytes)) {
      comparison.add(batch);
      List<Score> scores = comparison.rank();
      assertThat(scores.get(0).n() + scores.get(0).holdoutN()).isEqualTo(4999);
      return scores;
    }
  }

  @Test
  void fittersMustTakeTheSameObservations() {
    List<Fitter> fitters = List.of(LINE, Fitter.of("y = a*x + b", "x").build());
    assertThatThrownBy(() -> Fitter.compare(fitters, Flux.empty(), 0.25))
        .hasMessageContaining("same inputs");
  }
}
