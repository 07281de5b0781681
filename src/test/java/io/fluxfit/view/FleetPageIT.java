package io.fluxfit.view;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import java.time.Instant;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** The table of a fleet and the history of a key, in real browsers. */
class FleetPageIT {
  private static final Instant MONDAY = Instant.parse("2026-03-02T00:00:00Z");
  private static final String MARKUP = "<img src=x onerror=alert(1)>&key=#";
  private static final String KEYS = "#fleet tbody th";

  private static Served server;

  /** A week of readings each quarter of an hour. One sensor's slope changes on day 4. */
  @BeforeAll
  static void postAWeek() throws Exception {
    server =
        new Served(
            "",
            "fit",
            "y = a*x + b",
            "http",
            "--params=a,b",
            "--key=id",
            "--time=time",
            "--window=1d",
            "--stale-after=1h");
    SplittableRandom random = new SplittableRandom(1);
    StringBuilder csv = new StringBuilder("time,id,x,y\n");
    for (int i = 0; i < 7 * 96; i++) {
      for (String key : new String[] {"Küche", MARKUP, "swapped", "turns", i < 3 ? "" : "spare"}) {
        double x = random.nextDouble(10);
        double slope = key.equals("turns") && i >= 3 * 96 ? 2.5 : 2;
        double y = slope * x + 1 + 0.3 * random.nextGaussian();
        csv.append("%s,%s,%s,%s\n".formatted(MONDAY.plusSeconds(900L * i), key, x, y));
      }
    }
    server.post("fit", csv.toString());
    server.reset("fit?key=swapped");
  }

  @AfterAll
  static void stop() throws Exception {
    server.close();
  }

  @InEachBrowser
  void theTableNamesTheSensorInTroubleAndItsHistoryShowsWhy(Page page) {
    page.navigate(server.url);
    Locator first = page.locator("#fleet tbody tr").first();
    assertThat(page.locator(KEYS))
        .hasText(new String[] {"turns", MARKUP, "Küche", "spare", "swapped"});
    assertThat(first.locator(".status")).hasText("drifted");
    assertThat(first.locator(".wrong"))
        .containsText(Pattern.compile("a has moved from .* to 2\\.5.* since about 2026-03-0[45]"));
    assertThat(first.locator(".trend path").first()).hasAttribute("d", Pattern.compile("^M0 "));
    assertThat(page.locator("#fleet .skips")).hasText("3 rows skipped for having no key.");

    first.locator("a").click();
    assertThat(page.locator("#troubles .status").first()).hasText("drifted");
    assertThat(page.locator("#history h3")).hasText(new String[] {"a", "b", "Residuals"});
    assertThat(page.locator("#history .legend").last()).containsText("change");
    Pixels.awaitDrawing(page, "#history .card:first-child");

    page.evaluate("history.back()");
    page.locator("#fleet a[title=swapped]").click();
    assertThat(page.locator("#history .legend").first()).containsText("reset");
    assertThat(page.locator("#troubles")).isEmpty();
  }

  @InEachBrowser
  void onAPhoneItFitsAndWorksByKeyboard(Page page) {
    page.setViewportSize(390, 800);
    page.navigate(server.url);
    assertThat(page.locator(KEYS)).hasCount(5);
    assertThat(
            page.evaluate(
                "[...document.querySelectorAll('#fleet *')]"
                    + ".filter(each => each.getBoundingClientRect().right > 390).length"))
        .isEqualTo(0);

    page.locator("#fleet thead button[title=a]").press("Enter");
    page.keyboard().press("Enter");
    assertThat(page.locator("#fleet [aria-sort=descending]")).hasText("a");
    assertThat(page.locator(KEYS).last()).hasText("swapped");

    page.locator("#fleet input").fill("KUCHE");
    assertThat(page.locator(KEYS)).hasText(new String[] {"Küche"});
    page.locator("#fleet input").fill("<IMG");
    assertThat(page.locator(KEYS)).hasText(new String[] {MARKUP});
    page.keyboard().press("Enter");
    page.keyboard().press("Enter");
    assertThat(page.locator("#key-name")).hasText(MARKUP);
    assertThat(page.locator("#status")).hasText("converged");
  }

  @InEachBrowser(Browsers.Kind.CHROMIUM)
  void itSortsPagesAndSearchesAHundredThousandKeys(Page page) throws Exception {
    try (Served large = new Served("", "fit", "y ~ x", "http", "--key=id", "--stale-after=1h")) {
      page.navigate(large.url);
      assertThat(page.locator("#fleet .range")).hasText("Waiting for the first key");
      large.post(
          "fit",
          IntStream.range(0, 300_000)
              .mapToObj(i -> "s" + i / 3 + "," + i % 3 + "," + i % 3 * (i / 3))
              .collect(Collectors.joining("\n", "id,x,y\n", "\n")));
      assertThat(page.locator("#fleet .range")).hasText("1 to 50 of 100,000");

      page.locator("#fleet thead button[title=x]").dblclick();
      assertThat(page.locator(KEYS).first()).hasText("s99999");
      page.locator("#fleet button:text('Next')").click();
      assertThat(page.locator(KEYS).first()).hasText("s99949");
      page.locator("#fleet input").fill("S98765");
      page.locator("#fleet a[title=s98765]").click();
      assertThat(page.locator("#parameters td").first()).hasText("98765");
    }
  }
}
