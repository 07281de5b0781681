package io.fluxfit.view;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Programs;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;

/** A report as it is read, sent on and printed. */
class ReportDocumentIT {
  private static final int KEYS = 40;
  private static final String ODD_KEY = "<b>R&amp;D \"7\"";

  @TempDir static Path folder;

  /** The odd key has a spike in its 50th row. */
  private static String fleet() {
    Random noise = new Random(3);
    StringBuilder rows = new StringBuilder("id,x,y\n");
    for (int x = 0; x < 60; x++) {
      for (int key = 0; key < KEYS; key++) {
        double y = 2 * x + key + noise.nextGaussian() + (key == 7 && x == 49 ? 50 : 0);
        rows.append(key == 7 ? "\"" + ODD_KEY.replace("\"", "\"\"") + "\"" : "cell-" + key);
        rows.append(',').append(x).append(',').append(y).append('\n');
      }
    }
    return rows.toString();
  }

  private static Page openFleet(Page page) {
    return Reports.open(page, folder, fleet(), "fit", "y = a*x + b", "--key=id");
  }

  /** Prints the page to a PDF on A4, and gives that one's text. */
  private static String printed(Page page) throws Exception {
    String pdftotext = Programs.require("pdftotext").toString();
    Path pdf = folder.resolve("report.pdf");
    page.pdf(new Page.PdfOptions().setFormat("A4").setPath(pdf));
    try (Fluxfit.Running running =
        Fluxfit.start(new ProcessBuilder(pdftotext, "-layout", pdf.toString(), "-"))) {
      return running.await().out();
    }
  }

  @InEachBrowser
  void aKeyInTheTableLeadsToItsPicturesAndHistory(Page page) throws Exception {
    openFleet(page);
    page.locator("#keys").getByText("cell-31").click();
    assertThat(page.locator("#pictures #key")).hasValue("cell-31");
    assertThat(page.locator("#parameters tbody")).containsText("b3");
    page.locator("#keys a").getByText(ODD_KEY).click();
    assertThat(page.locator("#key")).hasValue(ODD_KEY);
    assertThat(page.locator("#history h3")).hasText(new String[] {"a", "b", "Residuals"});
    assertThat(Pixels.saved(page, "#history .card:first-child", rgb -> rgb != -1)).isPositive();
  }

  @InEachBrowser(Browsers.Kind.CHROMIUM)
  void aPhoneWithoutScriptsHasTheNumbersAndAPrinterEveryRow(Page scripted, Tabs tabs)
      throws Exception {
    String address = openFleet(scripted).url();
    Page page =
        tabs.open(
            new Browser.NewPageOptions().setJavaScriptEnabled(false).setViewportSize(390, 800));
    page.navigate(address);
    assertThat(page.locator("#keys tbody th")).hasCount(KEYS);
    assertThat(page.locator("#outliers")).containsText("1,968" + ODD_KEY);
    assertThat(page.locator("#main, b")).isHidden();
    assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(390);

    String text = printed(page);
    for (int key = 0; key < KEYS; key++) {
      String name = key == 7 ? "\\Q" + ODD_KEY + "\\E" : "cell-" + key;
      assertThat(text)
          .containsPattern(name + " +converged +60 +\\S+ ± \\S+ +\\S+ ± \\S+ +\\S+ +0\\.9");
    }
  }

  @InEachBrowser(Browsers.Kind.CHROMIUM)
  void itPrintsWholeOnA4FromAWideDarkWindow(Tabs tabs) throws Exception {
    Random noise = new Random(4);
    int inputs = 20;
    StringBuilder rows = new StringBuilder();
    for (int row = -1; row < 200; row++) {
      for (int column = 0; column < inputs; column++)
        rows.append(row < 0 ? "x" + column : noise.nextInt(100)).append(',');
      rows.append(row < 0 ? "y" : noise.nextInt(100)).append('\n');
    }
    Browser.NewPageOptions wide =
        new Browser.NewPageOptions().setViewportSize(1500, 700).setColorScheme(ColorScheme.DARK);
    Page page = Reports.open(tabs.open(wide), folder, rows.toString(), "fit", "y ~ .");
    assertThat(page.locator("#history canvas").last()).isVisible();
    List<String> names = page.locator("#result tbody th").allTextContents();
    int charts = page.locator("main .plot:visible").count();
    // This hears of printing after the page has drawn for it.
    page.evaluate(
        """
        () => addEventListener('beforeprint', () => {
          window.theme = document.documentElement.dataset.theme;
          window.boxes = [...document.querySelectorAll('main .plot:not([hidden]) canvas:first-of-type')]
            .map(canvas => canvas.getBoundingClientRect()).filter(box => box.width > 0);
        })""");

    String text = printed(page);

    assertThat(names).hasSize(inputs + 1);
    for (String name : names)
      assertThat(text).containsPattern("(?m)^\\s*\\Q" + name + "\\E +\\S+ +\\S+ +\\S+ to \\S+$");
    assertThat(text).contains("standard input", "Loss surface", "History", "Outliers");
    // The charts print as lines and letters, and those of the history have this under their axes.
    assertThat(text.lines().filter(line -> line.strip().equals("row")))
        .hasSizeGreaterThanOrEqualTo(page.locator("#history h3").count());
    assertThat(page.evaluate("boxes.length")).isEqualTo(charts);
    assertThat(page.evaluate("boxes.every(box => box.width < 680)")).isEqualTo(true);
    assertThat(page.evaluate("boxes.every((box, i) => i == 0 || box.top >= boxes[i - 1].bottom)"))
        .isEqualTo(true);
    assertThat(page.evaluate("window.theme")).isEqualTo("light");
    assertThat(page.locator("html")).hasAttribute("data-theme", "dark");
  }
}
