package io.fluxfit.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.fit.Status;
import io.fluxfit.fit.Step;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class PathRecorderTest {
  private static void walk(PathRecorder recorder, long from, long to) {
    for (long step = from; step <= to; step++)
      recorder.add(
          new Step(
              "f",
              null,
              "gd",
              step,
              9,
              1,
              0,
              Map.of("a", 1.0),
              0,
              Status.CONVERGING,
              step,
              null,
              0));
  }

  private static List<Long> steps(PathRecorder recorder) {
    return recorder.points().stream().map(point -> point.step).toList();
  }

  @Property(tries = 20, seed = "6")
  void keepsTheFirstStepsAndNoWideGapInBoundedRoom(
      @ForAll @IntRange(min = 96, max = 1_000_000) int count) {
    PathRecorder recorder = new PathRecorder(1);
    walk(recorder, 1, count);
    List<Long> steps = steps(recorder);
    assertThat(steps).hasSizeLessThanOrEqualTo(480).isSorted().doesNotHaveDuplicates();
    assertThat(steps.subList(0, 96)).isEqualTo(LongStream.rangeClosed(1, 96).boxed().toList());
    for (int i = 96; i < steps.size(); i++)
      assertThat((double) steps.get(i)).isLessThan(1.1 * steps.get(i - 1));
    assertThat((double) steps.get(steps.size() - 1)).isGreaterThan(count / 1.1);
  }

  @Test
  void keepsFewerPointsOfManyParameters() {
    PathRecorder recorder = new PathRecorder(100_000);
    walk(recorder, 1, 100_000);
    assertThat(steps(recorder)).hasSizeBetween(6, 16).startsWith(1L, 2L, 3L);
  }

  @Test
  void countsFromOneAfterARestart() {
    PathRecorder recorder = new PathRecorder(1);
    walk(recorder, 1, 5_000);
    recorder.restart();
    walk(recorder, 5_001, 5_003);
    assertThat(steps(recorder)).containsExactly(1L, 2L, 3L);
    walk(recorder, 1, 2);
    assertThat(steps(recorder)).containsExactly(1L, 2L);
  }
}
