package io.fluxfit.view;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** The served page in a real browser. */
class LivePageIT {
  private static final String TOKEN = "open-sesame";
  private static final String FITS =
      """
      fits:
        - {name: line, formula: y = a*x + b, source: http, params: [a, b]}
        - {name: sensors, formula: y ~ x, source: http, key: id}
        - {name: race, formula: y ~ x, source: http, optimizer: [gd, adam], batch: 4, steps: 40}
      """;

  private static Served server;

  @BeforeAll
  static void serve(@TempDir Path folder) throws Exception {
    server =
        new Served(TOKEN, "run", Files.writeString(folder.resolve("fits.yaml"), FITS).toString());
  }

  @AfterAll
  static void stop() throws Exception {
    server.close();
  }

  /** With the token as the password. */
  private static void open(Page page, String address) {
    page.navigate(server.url.replace("//", "//any:" + TOKEN + "@") + address);
  }

  private static void follow(Page page, String link) {
    page.evaluate("link => location.assign(link)", link);
  }

  @InEachBrowser
  void itFollowsAFitFromNoRowsThroughAReset(Page page) throws Exception {
    List<String> requests = new ArrayList<>();
    page.onRequest(request -> requests.add(request.url().replaceFirst("//\\S+@", "//")));
    server.reset("line");
    open(page, "");
    assertThat(server.policy()).startsWith("default-src 'none'").doesNotContain("unsafe");
    assertThat(page.locator("#status")).hasText("warming up");
    assertThat(page.locator(".card:visible h2")).hasText(new String[] {"Data", "Parameters"});
    server.post("line", "x,y\n1,1\n1,2\n1,3\n1,4\n");
    assertThat(page.locator("#status")).hasText("undetermined");
    server.post("line", "x,y\n2,4.5\n3,6.5\n4,8.5\n");
    assertThat(page.locator("#status")).hasText("converged");
    assertThat(page.locator("#parameters td").first()).hasText("2");
    Pixels.awaitDrawing(page, ".stage", "#data");
    server.reset("line");
    assertThat(page.locator("#status")).hasText("warming up");
    server.post("line", LossAxis.exactThenNoisy());
    assertThat(page.locator("#figures")).containsText("Rows50");
    LossAxis.assertHasAFloor(page);
    assertThat(server.err()).doesNotContain(TOKEN, "Exception");
    assertThat(requests).allMatch(each -> each.startsWith(server.url) || each.startsWith("data:"));
  }

  @InEachBrowser
  void itSaysWhatTheAddressLacksAndWhatIsOld(Page page) throws Exception {
    String rows = "id,x,y\na,1,2\na,2,4\na,3,6\nb,1,3\nb,2,6\nb,3,9\n";
    server.post("sensors", rows);
    server.post("line", "x,y\n1,2\n");
    open(page, "#fit=absent");
    assertThat(page.locator("#notice")).containsText("There is no fit named “absent”");
    assertThat(page.locator("#main")).isHidden();
    follow(page, "#fit=line&key=a");
    assertThat(page.locator("#notice")).containsText("This fit has no keys");
    assertThat(page.locator("#formula")).isVisible();
    follow(page, "#fit=sensors&key=c");
    assertThat(page.locator("#notice")).containsText("This fit has no key “c”");
    assertThat(page.locator("#main")).isHidden();
    follow(page, "#fit=sensors&key=a");
    assertThat(page.locator("#parameters td").first()).hasText("2");
    assertThat(page.locator("#notice")).isHidden();
    page.locator("#all-keys").click();
    assertThat(page.locator("#main")).isHidden();
    page.evaluate("history.back()");
    assertThat(page.locator("#key-name")).hasText("a");
    assertThat(page.locator("#main")).isVisible();

    server.close();
    try {
      assertThat(page.locator("#notice")).containsText("What is shown is from");
      assertThat(page.locator("#main")).hasCSS("opacity", "0.45");
      follow(page, "#fit=sensors&key=b");
      assertThat(page.locator("#notice")).containsText("nothing to show for “b”");
      assertThat(page.locator("#main")).isHidden();
    } finally {
      server.start();
    }
    server.post("sensors", rows);
    assertThat(page.locator("#parameters td").first()).hasText("3");
    assertThat(page.locator("#connection")).hasText("Live");
  }

  @InEachBrowser
  void choosingAnOptimizerInAReplayStaysInItsRound(Page page) throws Exception {
    server.reset("race");
    server.post("race", "x,y\n1,1\n2,3\n3,2\n4,5\n");
    open(page, "#fit=race");
    assertThat(page.locator("#moment")).hasText("step 40");
    page.locator("#scrub").fill("3");
    assertThat(page.locator("#data-legend")).containsText("fit at step 3");
    String losses = page.locator("#optimizers tbody").textContent();
    server.reset("race");
    server.post("race", "x,y\n" + "1,100\n2,300\n3,200\n4,500\n".repeat(2));
    page.getByLabel("adam").check();
    assertThat(page.locator("#reason")).containsText("adam");
    assertThat(page.locator("#data-legend")).hasText("4 rowsfit at step 3");
    assertThat(page.locator("#optimizers tbody")).hasText(losses);
    page.locator("#resume").click();
    assertThat(page.locator("#figures"))
        .containsText(Pattern.compile("^Rows8Steps since restart80"));
  }

  @InEachBrowser(Browsers.Kind.CHROMIUM)
  void everyFitOfTheDemoIsDrawn(Page page) throws Exception {
    try (Served demo = new Served("", "demo")) {
      page.navigate(demo.url + "#fit=race");
      assertThat(page.locator("#optimizers tbody tr")).hasCount(4);
      Pixels.awaitDrawing(page, ".stage", "#data", "#loss");
      page.locator("#fit").selectOption("curve");
      assertThat(page.locator("#formula")).containsText("cos");
      page.locator("#y").selectOption("w");
      Pixels.awaitDrawing(page, ".stage", "#data");
      page.goBack();
      assertThat(page.locator("#fit")).hasValue("race");
      page.navigate(demo.url + "#fit=fleet&key=goes-silent");
      assertThat(page.locator("#status")).hasText("stale");
      assertThat(page.locator("#reason")).containsText("no row has arrived");
      assertThat(demo.err().lines()).hasSize(1);
    }
  }
}
