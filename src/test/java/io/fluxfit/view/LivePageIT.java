package io.fluxfit.view;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Response;
import com.microsoft.playwright.options.RequestOptions;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Programs;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The served page in a real browser. */
class LivePageIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private static final String TOKEN = "open-sesame";

  private int port;
  private String url;

  @BeforeEach
  void choosePort() throws IOException {
    port = Programs.freePort();
    url = "http://127.0.0.1:" + port + "/";
  }

  private Fluxfit.Running serve(String token, String... command) throws Exception {
    List<String> args = new ArrayList<>(List.of(command));
    args.add("--serve=" + port);
    ProcessBuilder process = Fluxfit.command(List.of("-Xmx512m"), args.toArray(new String[0]));
    process.environment().put("FLUXFIT_TOKEN", token);
    Fluxfit.Running running = Fluxfit.start(process);
    Programs.await("the server", Duration.ofMinutes(1), () -> running.err().contains("serving"));
    return running;
  }

  private static RequestOptions authorised() {
    return RequestOptions.create().setHeader("Authorization", "Bearer " + TOKEN);
  }

  private void post(Page page, String rows) {
    RequestOptions csv = authorised().setHeader("Content-Type", "text/csv");
    assertThat(page.request().post(url + "api/fits/fit/observations", csv.setData(rows))).isOK();
  }

  @Test
  void anExactFitBeforeAnOrdinaryOneStaysUnderTheFloorOfTheLossAxis() throws Exception {
    Page page = CHROMIUM.page(new Browser.NewPageOptions().setHttpCredentials("", TOKEN));
    try (Fluxfit.Running server = serve(TOKEN, "fit", "y = a*x + b", "http", "--params=a,b")) {
      post(page, LossAxis.exactThenNoisy());
      page.navigate(url);

      LossAxis.assertHasAFloor(page);
      assertThat(server.err()).doesNotContain("Exception");
    }
  }

  @Test
  void itFollowsAFitFromNoRowsThroughAResetAndARestart() throws Exception {
    Page page = CHROMIUM.page(new Browser.NewPageOptions().setHttpCredentials("", TOKEN));
    String[] command = {"fit", "y = a*x + b", "http", "--params=a,b"};
    try (Fluxfit.Running server = serve(TOKEN, command)) {
      Response document = page.navigate(url);
      assertThat(document.headerValue("Content-Security-Policy"))
          .startsWith("default-src 'none'")
          .doesNotContain("unsafe");
      assertThat(page.locator("#status")).hasText("warming up");
      assertThat(page.locator("#no-surface")).hasText("Waiting for the first rows");
      post(page, "x,y\n1,1\n1,2\n1,3\n1,4\n");
      assertThat(page.locator("#status")).hasText("undetermined");
      post(page, "x,y\n2,4.5\n3,6.5\n4,8.5\n");
      assertThat(page.locator("#status")).hasText("converged");
      assertThat(page.locator("#parameters td").first()).hasText("2");
      Chromium.awaitDrawing(page, "#relief", "#data");
      assertThat(page.request().delete(url + "api/fits/fit", authorised())).isOK();
      assertThat(page.locator("#status")).hasText("warming up");
      server.kill();
      assertThat(page.locator("#connection")).hasText("Reconnecting");
    }
    try (Fluxfit.Running server = serve(TOKEN, command)) {
      post(page, "x,y\n1,3\n2,6\n3,9\n");
      assertThat(page.locator("#parameters td").first()).hasText("3");
      assertThat(page.locator("#connection")).hasText("Live");
      assertThat(server.err()).doesNotContain(TOKEN);
    }
    assertThat(CHROMIUM.requests)
        .allMatch(each -> each.startsWith(url) || each.startsWith("data:"));
  }

  @Test
  void thePickerFindsOneOfAHundredThousandKeys() throws Exception {
    Page page = CHROMIUM.page();
    try (Fluxfit.Running server = serve("", "fit", "y ~ x", "http", "--key=id")) {
      page.navigate(url);
      assertThat(page.locator("#status")).hasText("warming up");
      post(
          page,
          IntStream.range(0, 300_000)
              .mapToObj(i -> "<s>" + i / 3 + "," + i % 3 + "," + i % 3 * (i / 3))
              .collect(Collectors.joining("\n", "id,x,y\n", "\n")));
      assertThat(page.locator("#key-count")).hasText("100,000 keys");
      page.locator("#key-search").fill("98765");
      assertThat(page.locator("#key")).hasValue("<s>98765");
      assertThat(page.locator("#parameters td").first()).hasText("98765");
      page.reload();
      assertThat(page.locator("#parameters td").first()).hasText("98765");
      assertThat(server.process().isAlive()).as(server.err()).isTrue();
    }
  }

  @Test
  void everyFitOfTheDemoIsDrawn() throws Exception {
    Page page = CHROMIUM.page();
    try (Fluxfit.Running demo = serve("", "demo")) {
      page.navigate(url + "#fit=race");
      assertThat(page.locator("#optimizers tbody tr")).hasCount(4);
      Chromium.awaitDrawing(page, "#relief", "#data", "#loss");
      page.locator("#fit").selectOption("curve");
      assertThat(page.locator("#formula")).containsText("cos");
      page.locator("#y").selectOption("w");
      Chromium.awaitDrawing(page, "#relief", "#data");
      page.locator("#fit").selectOption("fleet");
      page.locator("#key").selectOption("goes-silent");
      assertThat(page.locator("#status")).hasText("stale");
      assertThat(page.locator("#reason")).containsText("no row has arrived");
      page.locator("#scrub").press("Home");
      assertThat(page.locator("#parameters-note")).containsText("at step");
      page.locator("#resume").click();
      assertThat(page.locator("#parameters-note")).isEmpty();
      assertThat(demo.err().lines()).hasSize(1);
    }
  }
}
