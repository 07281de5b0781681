package io.fluxfit.view;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.CDPSession;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.BoundingBox;
import com.microsoft.playwright.options.ColorScheme;
import io.fluxfit.testing.Fluxfit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;

/** Reports, opened from their files in a real browser. */
class ReportIT {

  @TempDir static Path folder;

  private static Page open(Page page, String rows, String... command) {
    return Reports.open(page, folder, rows, command);
  }

  /** Runs the pipeline that the manual gives for the textbook experiment. */
  private Page textbook(Page page) throws Exception {
    String manual = Files.readString(Path.of("docs", "page.md")).replace("\\\n", " ");
    String line =
        manual.lines().filter(each -> each.startsWith("./fluxfit simulate")).findFirst().get();
    String[] commands = line.replaceFirst("--report \\S+", "").split("\\|", -1);
    return open(page, Fluxfit.run(words(commands[0])).out(), words(commands[1]));
  }

  private static String[] words(String command) {
    return Pattern.compile("'([^']*)'|\\S+")
        .matcher(command)
        .results()
        .skip(1)
        .map(word -> word.group(1) == null ? word.group() : word.group(1))
        .toArray(String[]::new);
  }

  private static String line() {
    return Fluxfit.run("simulate", "y = 0.5*x + 2", "--noise", "3", "--rows", "100").out();
  }

  private static Object axes(Page page) {
    return page.locator("#relief canvas").first().evaluate("canvas => canvas.toDataURL()");
  }

  private static void assertTurns(Page page, Runnable gesture) {
    Object before = axes(page);
    gesture.run();
    page.waitForCondition(() -> !axes(page).equals(before));
  }

  @InEachBrowser
  void theTextbookExperimentReplaysFromOneFile(Page page) throws Exception {
    List<String> requests = new ArrayList<>();
    page.onRequest(request -> requests.add(request.url()));
    textbook(page);
    assertThat(page.locator("#figures")).containsText("Rows100Steps50");
    assertThat(page.locator("#data-legend")).hasText("100 rowsfit95% intervaltrue");
    assertThat(page.locator("#surface-note")).containsText("over all 100 rows");
    Pixels.awaitDrawing(page, ".stage", "#data", "#loss", "#residuals");
    int whole = Pixels.ofPath(page, ".stage");

    page.locator("#scrub").press("Home");
    assertThat(page.locator("#parameters tbody")).hasText("a0––0.5b0––2");
    page.waitForCondition(() -> Pixels.ofPath(page, ".stage") < whole / 2);
    page.locator("#scrub").fill("47");
    page.locator("#play").press("Enter");
    assertThat(page.locator("#play")).hasText("Replay");
    assertThat(page.locator("#moment")).hasText("step 50");
    assertThat(page.locator("#parameters tbody")).containsText(Pattern.compile("^a0\\.[45]"));

    assertThat(requests)
        .allMatch(url -> url.startsWith("data:") || url.equals(page.url().split("#", -1)[0]));
  }

  // Firefox has no WebGL without a display, and so draws the contours in the other tests.
  @InEachBrowser(Browsers.Kind.CHROMIUM)
  void theSurfaceTurnsByMouseAndKeyboard(Tabs tabs) throws Exception {
    Page page = textbook(tabs.open(new Browser.NewPageOptions()));
    Pixels.awaitDrawing(page, "#relief");
    assertThat(Pixels.saved(page, "#relief", rgb -> (rgb & 0xff) > (rgb >> 16 & 0xff) + 40))
        .isGreaterThan(5_000);
    Object home = axes(page);
    BoundingBox box = page.locator("#relief").boundingBox();
    assertTurns(
        page,
        () -> {
          page.mouse().move(box.x + 100, box.y + 100);
          page.mouse().down();
          page.mouse().move(box.x + 200, box.y + 120);
          page.mouse().up();
        });
    assertTurns(page, () -> page.keyboard().press("ArrowLeft"));
    page.keyboard().press("Home");
    page.waitForCondition(() -> axes(page).equals(home));
    page.getByLabel("Contours").check();
    Pixels.awaitDrawing(page, "#contours");
  }

  @InEachBrowser(Browsers.Kind.CHROMIUM)
  void aPhoneGetsOneDarkColumnThatTurnsByTouch(Tabs tabs) throws Exception {
    Browser.NewPageOptions phone =
        new Browser.NewPageOptions()
            .setViewportSize(360, 740)
            .setHasTouch(true)
            .setColorScheme(ColorScheme.DARK);
    Page page = textbook(tabs.open(phone));
    Pixels.awaitDrawing(page, "#relief");
    assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(360);
    assertThat(page.locator("html")).hasAttribute("data-theme", "dark");
    page.locator("#relief").scrollIntoViewIfNeeded();
    double y = page.locator("#relief").boundingBox().y + 50;
    CDPSession screen = page.context().newCDPSession(page);
    screen.send("Input.dispatchTouchEvent", touch("touchStart", 100, y));
    assertTurns(page, () -> screen.send("Input.dispatchTouchEvent", touch("touchMove", 200, y)));
    screen.send("Input.dispatchTouchEvent", touch("touchEnd", 200, y));
    page.locator("#data").scrollIntoViewIfNeeded();
    double overData = page.locator("#data").boundingBox().y + 80;
    screen.send("Input.dispatchTouchEvent", touch("touchStart", 100, overData));
    screen.send("Input.dispatchTouchEvent", touch("touchMove", 200, overData));
    screen.send("Input.dispatchTouchEvent", touch("touchEnd", 200, overData));
    assertThat(page.locator("#data .scope")).hasText("Reset zoom");
    page.locator("#theme").click();
    assertThat(page.locator("html")).hasAttribute("data-theme", "light");
  }

  private static JsonObject touch(String type, double x, double y) {
    return JsonParser.parseString("{type:" + type + ",touchPoints:[{x:" + x + ",y:" + y + "}]}")
        .getAsJsonObject();
  }

  @InEachBrowser
  void withoutWebGlTheContoursGiveTheRealLoss(Page page) {
    open(page, "x,y\n1,1\n2,5\n3,4\n4,9\n", "fit", "y = a*x + b", "--loss=sse");
    assertThat(page.locator("#surface-note")).containsText("needs WebGL");
    page.locator("#x").selectOption("b");
    assertThat(page.locator("#y")).hasValue("a");
    page.locator("#contours .u-over").hover(new Locator.HoverOptions().setPosition(60, 150));
    Matcher readout =
        Pattern.compile("b (\\S+) .* a (\\S+) .* loss (\\S+)")
            .matcher(page.locator("#contours .readout").textContent().replace('\u2212', '-'));
    assertThat(readout.matches()).isTrue();
    double b = Double.parseDouble(readout.group(1));
    double a = Double.parseDouble(readout.group(2));
    double[] gaps = {a + b - 1, 2 * a + b - 5, 3 * a + b - 4, 4 * a + b - 9};
    assertThat(Double.parseDouble(readout.group(3)))
        .isCloseTo(Arrays.stream(gaps).map(gap -> gap * gap).sum(), withinPercentage(3));
  }

  @InEachBrowser
  void keysAndColumnNamesStayText(Page page) {
    String key = "</script><img src=x onerror=alert(1)>{{nonce}}$1";
    String rows =
        IntStream.range(0, 20)
            .mapToObj(i -> (i % 2 == 0 ? "__proto__" : key) + "," + i + "," + (2 * i + i % 3))
            .collect(Collectors.joining("\n", "id,<b>x</b><!--,<i>y\n", "\n"));
    open(page, rows, "fit", "`<i>y` ~ `<b>x</b><!--`", "--key", "id");
    assertThat(page.locator("#key option")).hasText(new String[] {key, "__proto__"});
    page.locator("#key").selectOption("__proto__");
    page.waitForCondition(() -> page.title().contains("__proto__"));
    page.locator("#key").selectOption(key);
    assertThat(page.locator("#parameters tbody")).containsText("<b>x</b><!--");
    page.waitForCondition(() -> page.title().contains(key));
    page.evaluate("history.back()");
    assertThat(page.locator("#key")).hasValue("__proto__");
    page.evaluate("location.hash = 'key=<b>other'");
    assertThat(page.locator("#notice"))
        .containsText("This report has no pictures of the key “<b>other”");
    assertThat(page.locator("#main")).isHidden();
    assertThat(page.locator("img, b, i")).hasCount(0);
  }

  @InEachBrowser
  void aDivergedFitGivesItsReasonAndKeepsItsSurface(Page page) {
    String[] command = {"fit", "y = a*x + b", "--optimizer=gd,adam", "--rate=0.01", "--batch=100"};
    open(page, line(), command);
    assertThat(page.locator("#status")).hasText("diverged");
    assertThat(page.locator("#reason")).containsText("rate");
    Pixels.awaitDrawing(page, ".stage", "#loss");
    page.getByLabel("adam").check();
    assertThat(page.locator("#reason")).containsText("adam: ");
    assertThat(page.locator("#optimizers tbody tr").first()).containsText("rate");
  }

  @InEachBrowser
  void anExactFitBeforeAnOrdinaryOneStaysUnderTheFloorOfTheLossAxis(Page page) {
    open(page, LossAxis.exactThenNoisy(), "fit", "y = a*x + b");

    LossAxis.assertHasAFloor(page);
  }

  @InEachBrowser
  void lossesInTinyUnitsAreStillDrawn(Page page) {
    String rows = Fluxfit.run("simulate", "y = 1e-15*x", "--noise=1e-15", "--rows=100").out();
    open(page, rows, "fit", "y = a*x + b");

    assertThat(LossAxis.foot(page)).isBetween(1e-36, 1e-29);
  }

  @InEachBrowser
  void oneParameterGetsACurve(Page page) {
    open(page, line(), "fit", "y = a*x", "--optimizer=gd");
    assertThat(page.locator("#surface-title")).hasText("Loss curve");
    Pixels.awaitDrawing(page, "#contours", "#data");
  }

  @InEachBrowser
  void epochSizedInputsAreDrawn(Page page) {
    String rows =
        Fluxfit.run("simulate", "y = 0.001*stamp", "--range=stamp=1770000000..1770090000").out();
    open(page, rows, "fit", "y = a*stamp + b");
    page.getByLabel("Close").check();
    Pixels.awaitDrawing(page, ".stage", "#data", "#residuals");
    assertThat(page.locator("#status")).hasText("converged");
  }

  @InEachBrowser(Browsers.Kind.CHROMIUM)
  void aThousandParametersCanBeSearched(Page page) {
    Random random = new Random(6);
    StringBuilder rows = new StringBuilder();
    for (int row = -1; row < 1_100; row++) {
      for (int column = 0; column < 1_000; column++)
        rows.append(row < 0 ? "x" + column : random.nextInt(100)).append(',');
      rows.append(row < 0 ? "y" : random.nextInt(100)).append('\n');
    }
    open(page, rows.toString(), "fit", "y ~ .");
    assertThat(page.locator("#data-title")).hasText("Predicted against actual");
    assertThat(page.locator("#surface-note")).containsText("The other 999 parameters are held");
    page.locator("#x").selectOption("x4");
    page.locator("#parameter-search").fill("x999");
    assertThat(page.locator("#parameters tbody th")).hasText("x999");
    Pixels.awaitDrawing(page, ".stage", "#data");
  }
}
