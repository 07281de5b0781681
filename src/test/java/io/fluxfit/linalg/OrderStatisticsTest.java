package io.fluxfit.linalg;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class OrderStatisticsTest {
  @Property(seed = "1", tries = 200)
  void theOrderIsThatOfAStableSort(@ForAll long seed) {
    Random random = new Random(seed);
    double[] centres = {0.0, -0.0, 1.8e9, -3, Double.NaN, Double.NEGATIVE_INFINITY};
    double[] values = new double[random.nextInt(300)];
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextInt(4) == 0 ? random.nextGaussian() : centres[random.nextInt(6)];
      // Values that differ only in their last bits.
      if (random.nextBoolean()) values[i] += random.nextInt(-600, 600) * Math.ulp(values[i]);
    }
    int[] expected =
        IntStream.range(0, values.length)
            .boxed()
            .sorted(Comparator.comparingDouble(i -> values[i]))
            .mapToInt(i -> i)
            .toArray();
    assertThat(OrderStatistics.ascending(values, values.length)).isEqualTo(expected);
  }
}
