package io.fluxfit.view;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;

/** That the charts and tables tell the truth, in a real browser. */
class ChartsIT {
  private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");

  @TempDir static Path folder;

  private static String rows(String header, int count, IntFunction<String> row) {
    return IntStream.range(0, count)
        .mapToObj(row)
        .collect(Collectors.joining("\n", header + "\n", "\n"));
  }

  private static double noise(int row) {
    return Math.sin(1.0 * row * row);
  }

  private static double last(String readout) {
    return Double.parseDouble(readout.substring(readout.lastIndexOf(' ') + 1));
  }

  @InEachBrowser
  void aWildReadingIsMarkedAtTheEdgeAndSaysItsRowAndTime(Page page) throws Exception {
    String rows =
        rows(
            "seen,x,y",
            20_001,
            i -> START.plusSeconds(i) + "," + i + "," + (i == 10_000 ? 7e6 : i + noise(i)));
    Reports.open(page, folder, rows, "fit", "y = a*x + b");
    Chart data = new Chart(page, "#data");
    assertThat(page.locator("#data-legend"))
        .containsText(Pattern.compile("of 20,001 rows ?anomaly"));
    assertThat(last(data.readAt(0.1, 0.99))).isBetween(20_000.0, 30_000.0);
    assertThat(data.readAt(0.5, 0.99))
        .isEqualTo(
            "row 10,001 · 2026-03-01 02:46:40 · x 10000 · y 7000000 · an anomaly when it came");
    assertThat(page.locator("#figures")).containsText("Latest row (UTC)2026-03-01 05:33:20");
    assertThat(page.locator("#loss-title")).hasText("Loss as rows arrive");
    assertThat(page.locator("#data").boundingBox().width)
        .isGreaterThan(page.locator("#loss").boundingBox().width);
    assertThat(Pixels.saved(page, "#data", rgb -> (rgb >> 16 & 0xff) > 200 && (rgb & 0xff) < 110))
        .isGreaterThan(300);

    data.part(".scope").click();
    assertThat(last(data.readAt(0.1, 0.99))).isGreaterThan(7e6);
    data.part(".scope").click();
    data.drag(0.6, 0.1, 0.9, 0.3);
    assertThat(data.part(".scope")).hasText("Reset zoom");
    assertThat(last(data.readAt(0.5, 0.99))).isBetween(4_000.0, 8_000.0);
    data.part(".u-over").dispatchEvent("dblclick");
    assertThat(data.part(".scope")).hasText("Show all (+1)");
  }

  @InEachBrowser
  void aLogAxisSpreadsDecadesEvenlyAndAnswersAreShown(Page page) {
    String rows =
        rows(
            "c,r",
            61,
            i ->
                Math.pow(10, i / 10.0 - 3)
                    + ","
                    + (100 / (1 + 3 / Math.pow(10, i / 10.0 - 3)) + 0.2 * noise(i)));
    Reports.open(
        page,
        folder,
        rows,
        "fit",
        "r = top/(1 + k/c)",
        "--fix=top=100",
        "--derive=twice=2*k",
        "--reach=50",
        "--half-life=500");
    page.getByLabel("Log x").check();
    assertThat(new Chart(page, "#data").readAt(0.5, 0.9)).matches("c (1|1\\.0\\d*|0\\.9\\d*) · .*");
    assertThat(page.locator("#data-legend")).containsText("limit");
    assertThat(page.locator("#answers"))
        .containsText(Pattern.compile("reached 50.*twice = [56]\\."));
    assertThat(page.locator("#parameters tbody tr").last()).hasText("top100fixed–");
    assertThat(page.locator("#figures"))
        .containsText(Pattern.compile("R²0\\.99998\\d.*Half-life500 rows"));
  }

  @InEachBrowser
  void axesShowDatesAndDurationsByTheColumnsType(Page page) {
    String rows =
        rows(
            "made,filled,lap,time,y",
            48,
            i ->
                "%s,%s,0:%02d:00,%d,%s"
                    .formatted(
                        START.plusSeconds(3600L * i),
                        START.minusSeconds(86_400L * (i % 7)),
                        i * 5 % 48,
                        1_772_400_000 + i % 5,
                        i + noise(i)));
    Reports.open(
        page,
        folder,
        rows,
        "fit",
        "y ~ filled + lap + time + elapsed",
        "--time=made",
        "--zone=Asia/Tokyo",
        "--runs=gap:1d");
    assertThat(page.locator("#figures"))
        .containsText(Pattern.compile("^Run1.*Tokyo\\)2026-03-03 08:00:00"));
    Chart residuals = new Chart(page, "#residuals");
    page.locator("#against").selectOption("filled");
    page.waitForCondition(() -> residuals.readAt(0.5, 0.99).contains("2026-02-26 0"));
    page.locator("#against").selectOption("lap");
    page.waitForCondition(() -> residuals.readAt(0.5, 0.99).matches(".*lap 2\\d min.*"));
    page.locator("#against").selectOption("elapsed");
    page.waitForCondition(() -> residuals.readAt(0.25, 0.99).matches(".*elapsed 1\\d h.*"));
    page.locator("#against").selectOption("time");
    page.waitForCondition(() -> residuals.readAt(0.5, 0.99).contains("time 177240000"));
  }

  @InEachBrowser
  void everythingInAReplayBelongsToItsStepOrSaysThatItDoesNot(Page page) {
    String rows = rows("x,y", 50, i -> i / 10.0 + "," + (i / 5.0 + 1 + noise(i)));
    page.setViewportSize(390, 800);
    Reports.open(
        page,
        folder,
        rows,
        "fit",
        "y = a*x + b",
        "--optimizer=gd,momentum,adam",
        "--batch=50",
        "--steps=2000");
    assertThat(page.locator("#optimizers .laurel:visible")).hasText("first to converge");
    assertThat(page.locator("#optimizers").boundingBox().width)
        .isLessThan(page.locator("#optimizers-card").boundingBox().width - 24);
    assertThat(page.evaluate("document.documentElement.scrollWidth <= innerWidth")).isEqualTo(true);

    page.locator("#scrub").press("Home");
    assertThat(page.locator("#data-legend")).containsText("fit at step 0");
    Object first = page.locator("#data canvas").evaluate("canvas => canvas.toDataURL()");
    page.locator("#scrub").fill("2");
    assertThat(page.locator("#replay-note")).hasText("replay at step 2 of 2,000");
    assertThat(page.locator("#status")).hasText("converging");
    assertThat(page.locator("#data canvas").evaluate("canvas => canvas.toDataURL()"))
        .isNotEqualTo(first);
    assertThat(page.locator("#residuals-title")).hasText("Residuals at the last step");
    assertThat(page.locator("#optimizers .laurel:visible")).hasText("lowest loss");
    String loss = page.locator("#optimizers tbody tr").first().locator("td").nth(1).textContent();
    assertThat(page.locator("#figures")).hasText("Rows50Steps2Loss (mse)" + loss);
  }

  @InEachBrowser
  void aFailedFitShowsItsRowsAndNoEmptyCards(Page page) {
    String rows = rows("x,y", 30, i -> (1000 + i) + "," + i);
    Reports.open(
        page,
        folder,
        rows,
        "fit",
        "y = a*exp(k*x)",
        "--start=a=1,k=5",
        "--optimizer=gd",
        "--rate=1");
    assertThat(page.locator("#status")).hasText("diverged");
    assertThat(page.locator("#data-legend")).hasText("30 rows");
    assertThat(page.locator("#main .card:visible h2")).hasText(new String[] {"Data", "Parameters"});
  }
}
