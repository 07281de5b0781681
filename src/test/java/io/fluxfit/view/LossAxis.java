package io.fluxfit.view;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads the log axis of the chart of losses, as a user would with the pointer. */
final class LossAxis {
  private LossAxis() {}

  /** Rows whose loss is only rounding for most of the way, and then about 0.001. */
  static String exactThenNoisy() {
    return IntStream.range(0, 50)
        .mapToObj(i -> i + "," + (0.1 * i + 0.3 + (i < 40 ? 0 : 0.1 * Math.sin(i))))
        .collect(Collectors.joining("\n", "x,y\n", "\n"));
  }

  /** For a page that shows {@link #exactThenNoisy}. */
  static void assertHasAFloor(Page page) {
    assertThat(foot(page)).isBetween(1e-22, 1e-3);
  }

  /** The loss at the foot of the axis, once a line is drawn. */
  static double foot(Page page) {
    Pixels.awaitDrawing(page, "#loss");
    String readout = new Chart(page, "#loss").readAt(0.05, 0.01);
    return Double.parseDouble(readout.substring(readout.lastIndexOf(' ') + 1));
  }
}
