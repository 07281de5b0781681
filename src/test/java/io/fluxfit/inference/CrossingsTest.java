package io.fluxfit.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class CrossingsTest {
  private static final double AHEAD = Double.POSITIVE_INFINITY;

  private final SplittableRandom random = new SplittableRandom(1);
  private int evaluations;

  private double first(DoubleUnaryOperator function) {
    evaluations = 0;
    return Crossings.first(
        x -> {
          evaluations++;
          return function.applyAsDouble(x);
        },
        1,
        AHEAD,
        1);
  }

  @Test
  void aCycleOnATrendIsMetAtItsFirstPeak() {
    for (int i = 0; i < 300; i++) {
      double cycles = 3 + random.nextDouble(100);
      double height = random.nextDouble(0.02, 0.5);
      double phase = random.nextDouble(7);
      double limit = random.nextDouble(1.6, 5);
      DoubleUnaryOperator curve =
          x -> x + height * Math.sin(2 * Math.PI * cycles * x + phase) - limit;
      double step = 1e-3 / cycles;
      double scanned = Math.max(1, limit - height);
      while (curve.applyAsDouble(scanned) < 0) scanned += step;
      assertThat(first(curve)).as("case %d", i).isCloseTo(scanned, within(step));
    }
  }

  @Test
  void everyRootOfAPolynomialIsFoundInOrder() {
    for (int i = 0; i < 300; i++) {
      double[] roots = random.doubles(1 + i % 5).sorted().toArray();
      List<Double> found =
          Crossings.within(
              x -> {
                double product = 1;
                for (double root : roots) product *= x - root;
                return product;
              },
              0,
              1);
      assertThat(found.stream().mapToDouble(x -> x).toArray())
          .containsExactly(roots, within(1e-12));
    }
  }

  @Test
  void rootsAtTheEndsAndAtTinyInputsCount() {
    assertThat(Crossings.within(x -> x * (x - 1), 0, 1)).containsExactly(0.0, 1.0);
    assertThat(Crossings.within(x -> Math.log(x / 3e-6), 1e-6, 1e3).get(0))
        .isCloseTo(3e-6, withinPercentage(1e-10));
  }

  @Test
  void aPoleIsNoCrossingAndEndsTheCurveOutsideTheData() {
    assertThat(Crossings.within(x -> 1 / (x - 0.3), 0, 1)).isEmpty();
    assertThat(Crossings.within(x -> 1 / (x - 0.3) - 2, 0, 1)).hasSize(1);
    assertThat(first(x -> 1 / (x - 2.1) - 1)).isNaN();
  }

  @Test
  void anAsymptoteIsNeverReachedButAClipOrAJumpIs() {
    assertThat(first(x -> Math.exp(-x))).isNaN();
    assertThat(first(x -> 100 * (1 - Math.exp(-x)) - 100)).isNaN();
    assertThat(first(x -> Math.max(0, 7 - x))).isCloseTo(7, within(1e-2));
    assertThat(first(x -> x < 7 ? -1 : 2)).isCloseTo(7, within(1e-9));
  }

  @Test
  void aGapInTheDomainIsPassedOverWithinTheData() {
    assertThat(Crossings.within(x -> Math.sqrt(x - 0.5) - 0.01, 0, 1).get(0))
        .isCloseTo(0.5001, within(1e-12));
    assertThat(first(x -> Math.sqrt(3 - x) + 1)).isNaN();
  }

  @Test
  void aSearchTakesFewEvaluationsAndABoundedNumberAtWorst() {
    List<DoubleUnaryOperator> usual =
        List.of(
            x -> x - 500,
            x -> x + 1,
            x -> Math.exp(-x) - 0.01,
            x -> Math.exp(-x) + 1,
            x -> x * x - 90);
    for (DoubleUnaryOperator curve : usual) {
      first(curve);
      assertThat(evaluations).isLessThan(250);
    }
    assertThat(first(x -> Math.sin(1e3 * x) + 1.1)).isNaN();
    assertThat(evaluations).isLessThan(21_000);
  }
}
