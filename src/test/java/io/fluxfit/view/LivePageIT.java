package io.fluxfit.view;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The served page in a real browser. */
class LivePageIT {

  private static final String TOKEN = "open-sesame";

  @InEachBrowser
  void anExactFitBeforeAnOrdinaryOneStaysUnderTheFloorOfTheLossAxis(Tabs tabs) throws Exception {
    Page page = tabs.open(new Browser.NewPageOptions().setHttpCredentials("any", TOKEN));
    try (Served server = new Served(TOKEN, "fit", "y = a*x + b", "http", "--params=a,b")) {
      server.post("fit", LossAxis.exactThenNoisy());
      page.navigate(server.url);

      LossAxis.assertHasAFloor(page);
      assertThat(server.err()).doesNotContain("Exception");
    }
  }

  @InEachBrowser
  void itFollowsAFitFromNoRowsThroughAResetAndARestart(Tabs tabs) throws Exception {
    Page page = tabs.open(new Browser.NewPageOptions().setHttpCredentials("any", TOKEN));
    List<String> requests = new ArrayList<>();
    page.onRequest(request -> requests.add(request.url()));
    String[] command = {"fit", "y = a*x + b", "http", "--params=a,b"};
    try (Served server = new Served(TOKEN, command)) {
      page.navigate(server.url);
      assertThat(server.policy()).startsWith("default-src 'none'").doesNotContain("unsafe");
      assertThat(page.locator("#status")).hasText("warming up");
      assertThat(page.locator("#no-surface")).hasText("Waiting for the first rows");
      server.post("fit", "x,y\n1,1\n1,2\n1,3\n1,4\n");
      assertThat(page.locator("#status")).hasText("undetermined");
      server.post("fit", "x,y\n2,4.5\n3,6.5\n4,8.5\n");
      assertThat(page.locator("#status")).hasText("converged");
      assertThat(page.locator("#parameters td").first()).hasText("2");
      Pixels.awaitDrawing(page, ".stage", "#data");
      server.reset("fit");
      assertThat(page.locator("#status")).hasText("warming up");
      server.close();
      assertThat(page.locator("#connection")).hasText("Reconnecting");
      server.start();
      server.post("fit", "x,y\n1,3\n2,6\n3,9\n");
      assertThat(page.locator("#parameters td").first()).hasText("3");
      assertThat(page.locator("#connection")).hasText("Live");
      assertThat(server.err()).doesNotContain(TOKEN);
      assertThat(requests)
          .allMatch(each -> each.startsWith(server.url) || each.startsWith("data:"));
    }
  }

  @InEachBrowser
  void thePickerFindsOneOfAHundredThousandKeys(Page page) throws Exception {
    try (Served server = new Served("", "fit", "y ~ x", "http", "--key=id")) {
      page.navigate(server.url);
      assertThat(page.locator("#status")).hasText("warming up");
      server.post(
          "fit",
          IntStream.range(0, 300_000)
              .mapToObj(i -> "<s>" + i / 3 + "," + i % 3 + "," + i % 3 * (i / 3))
              .collect(Collectors.joining("\n", "id,x,y\n", "\n")));
      assertThat(page.locator("#key-count")).hasText("100,000 keys");
      page.locator("#key-search").fill("98765");
      assertThat(page.locator("#key")).hasValue("<s>98765");
      assertThat(page.locator("#parameters td").first()).hasText("98765");
      page.reload();
      assertThat(page.locator("#parameters td").first()).hasText("98765");
    }
  }

  @InEachBrowser
  void everyFitOfTheDemoIsDrawn(Page page) throws Exception {
    try (Served server = new Served("", "demo")) {
      page.navigate(server.url + "#fit=race");
      assertThat(page.locator("#optimizers tbody tr")).hasCount(4);
      Pixels.awaitDrawing(page, ".stage", "#data", "#loss");
      page.locator("#fit").selectOption("curve");
      assertThat(page.locator("#formula")).containsText("cos");
      page.locator("#y").selectOption("w");
      Pixels.awaitDrawing(page, ".stage", "#data");
      page.locator("#fit").selectOption("fleet");
      page.locator("#key").selectOption("goes-silent");
      assertThat(page.locator("#status")).hasText("stale");
      assertThat(page.locator("#reason")).containsText("no row has arrived");
      page.locator("#scrub").press("Home");
      assertThat(page.locator("#parameters-note")).containsText("at step");
      page.locator("#resume").click();
      assertThat(page.locator("#parameters-note")).isEmpty();
      assertThat(server.err().lines()).hasSize(1);
    }
  }
}
