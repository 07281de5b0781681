package io.fluxfit.view;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fluxfit.Engine;
import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Batch;
import io.fluxfit.testing.Feeder;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Outcome;
import io.fluxfit.testing.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  private static final String ROWS = "x,y\n1,2\n2,4.1\n3,5.9\n4,8\n";

  private static final String LINE = "y = a*x + b";

  @TempDir Path folder;

  private static Outcome report(Path file) {
    return Fluxfit.pipe(ROWS, "fit", LINE, "--report", file.toString());
  }

  private String html(String rows, String... command) throws IOException {
    Path file = folder.resolve("fit.html");
    List<String> args = new ArrayList<>(List.of("fit", "--report", file.toString()));
    args.addAll(List.of(command));
    Outcome outcome = Fluxfit.pipe(rows, args.toArray(new String[0]));
    assertThat(outcome.status()).as(outcome.err()).isLessThan(2);
    return Files.readString(file);
  }

  private static String rows(String header, int count, IntFunction<String> row) {
    return IntStream.range(0, count).mapToObj(row).collect(joining("\n", header + "\n", "\n"));
  }

  private static List<String> found(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(each -> each.group(1)).toList();
  }

  @Test
  void theSameInputGivesTheSameFileButForItsDate() throws Exception {
    String date = "\\d{4}-\\d\\d-\\d\\d \\S+ UTC by fluxfit";
    assertThat(html(ROWS, LINE).replaceFirst(date, ""))
        .isEqualTo(html(ROWS, LINE).replaceFirst(date, ""));
  }

  @Test
  void itNamesItsSourceOptionsDateAndVersion() throws Exception {
    Path data = Files.writeString(folder.resolve("R&D.csv"), ROWS + "5,\n");
    LocalDate before = LocalDate.now(ZoneOffset.UTC);
    String html =
        html("", LINE, data.toString(), "-q", "--where", "x < 9", "--window=50", "--start=a=1,b=2");
    String text = Markup.text(html, "provenance");
    assertThat(text)
        .contains("source " + data, "5 read, 4 learned, 1 skipped (1 missing)")
        .contains("options --where 'x < 9' --window 50 --start a=1,b=2 written")
        .contains("UTC by " + Fluxfit.run("--version").out().strip());
    assertThat(LocalDate.parse(found("written (\\S+)", text).get(0)))
        .isBetween(before, LocalDate.now(ZoneOffset.UTC));
  }

  @Test
  void theFormulaGivesTheVerySameNumbersBack() throws Exception {
    String rows = "x,y\n1,2.3\n2,4.1\n4,5.9\n7,8.7\n";
    JsonNode params =
        new ObjectMapper()
            .readTree(Fluxfit.pipe(rows, "fit", LINE, "-o", "json").out())
            .get("params");
    String text = Markup.text(html(rows, LINE, "--derive", "half=a/2", "--reach", "20"), "result");
    assertThat(text)
        .contains("y = " + params.get("a").asDouble() + "*x + " + params.get("b").asDouble())
        .containsPattern(" a 1\\.0\\d+ 0\\.\\d+ 0\\.\\d+ to 1\\.\\d+ b .* half 0\\.5\\d+ ")
        .contains("reaches 20 at x = ");
  }

  @Test
  void aFailedFitGivesItsReasonAndNoFormula() throws Exception {
    String html = html("x,y\n1,2\n1,3\n1,4\n", LINE);
    assertThat(Markup.text(html, "result")).contains("status undetermined: ");
    assertThat(Markup.section(html, "result")).doesNotContain("<code");
  }

  @Test
  void aDescentThatEndsFarFromTheMinimumOffersNoFormula() throws Exception {
    String rows = rows("x,y", 100, i -> i + "," + (50 + 2 * i + i % 3));
    String html = html(rows, LINE, "--optimizer=gd", "--rate=1e-9", "--minibatch=10");
    assertThat(Markup.section(html, "result"))
        .contains("<p class=warning>the curve is far from the best")
        .doesNotContain("<code");
  }

  @Test
  void keysWithTooFewRowsAreNotCalledUntroubled() throws Exception {
    String html = html("id,x,y\nA,1,2\nB,1,3\n", LINE, "--key=id");
    assertThat(Markup.text(html, "keys")).contains("2 keys. There is no usable result for 2 keys.");
  }

  @Test
  void aResumedFitDoesNotCreditItsSourceWithTheSavedRows() throws Exception {
    String state = "--state=" + folder.resolve("state");
    assertThat(Markup.text(html(ROWS, LINE, state), "provenance"))
        .contains("source standard input rows 4 read");
    assertThat(Markup.text(html("x,y\n5,10\n", LINE, state), "provenance"))
        .contains("source saved state of 4 rows, then standard input rows 5 read");
  }

  @Test
  void everyKeyIsInTheTableAndOnlyThePicturesAreLimited() throws Exception {
    Random noise = new Random(1);
    int keys = 1_100;
    IntFunction<String> row =
        i -> "k" + i % keys + "," + (i % keys == 777 ? 1 : i / keys) + "," + noise.nextInt(100);
    String html = html(rows("id,x,y", 5 * keys, row), LINE, "--key=id");
    String table = Markup.section(html, "keys");
    assertThat(found("<th>(?:<a [^>]*>)?(k\\d+)", table))
        .hasSize(keys)
        .doesNotHaveDuplicates()
        .startsWith("k777");
    assertThat(found("(<a )", table)).hasSize(200);
    assertThat(html).contains("pictures of the table's first 200 of 1,100 keys");
  }

  @Test
  void eachRunHasOneResultHoweverOftenItWasReported() throws Exception {
    IntFunction<String> row =
        i -> (1_770_000_000 + i / 30 * 7_200 + i) + "," + i % 30 + "," + (i / 30 + 1) * (i % 30);
    String html =
        html(rows("time,x,y", 90, row), "y = a*x", "--runs=gap:10m", "--every=7", "--time=time");
    assertThat(found("UTC converged (30 \\d) ", Markup.text(html, "runs")))
        .containsExactly("30 1", "30 2", "30 3");
    assertThat(found("(<tr><td>)", Markup.section(html, "runs"))).hasSize(3);
    assertThat(Markup.text(html, "result")).contains("Result of run 3");
  }

  @Test
  void aFormulaOverTimeSaysWhereItCountsFrom() throws Exception {
    String rows = rows("time,y", 9, i -> (1_770_000_000.25 + i) + "," + i * i);
    assertThat(Markup.text(html(rows, "y = a*elapsed", "--time=time"), "result"))
        .contains("elapsed is the seconds since 2026-02-02T02:40:00.250Z");
  }

  @Test
  @Timeout(60)
  void aKeyThatExpiredKeepsItsResult() throws Exception {
    AtomicLong clock = new AtomicLong(1_800_000_000_000L);
    FitView view = new FitView();
    Report report = new Report(view, new Report.Provenance("a test", List.of(), "1"));
    FitterBuilder fit =
        Fitter.of(Table.LINE, "x")
            .expireAfter(Duration.ofMinutes(10))
            .clock(() -> Instant.ofEpochMilli(clock.get()))
            .observedBy(view.observer())
            .observedBy(view.fleet().observer())
            .observedBy(report.observer());
    try (Feeder feeder = new Feeder(fit.build(), null)) {
      for (String key : List.of("gone", "here")) {
        Batch batch = Table.line(1, 50).batch();
        for (int row = 0; row < batch.size(); row++) batch.setKey(row, key);
        batch.setArrival(clock.get());
        feeder.feed(batch);
        clock.addAndGet(360_000);
      }
      while (!List.of("here").equals(feeder.session.ask(Engine::keys).block())) Thread.sleep(20);
      String html = String.join("", report.html(feeder.session));
      assertThat(Markup.text(html, "keys")).contains("here").doesNotContain("gone");
      assertThat(Markup.text(html, "expired")).contains("gone", " 50 ").doesNotContain("here");
    }
  }

  @Test
  void theFarthestOutliersAreListedAndTheOthersCounted() throws Exception {
    Random noise = new Random(2);
    IntFunction<String> row =
        i -> i % 7 + "," + (noise.nextGaussian() + (i == 300 ? 900 : i % 100 == 99 ? 40 : 0));
    String rows = rows("x,y", 60_000, row);
    long all = Fluxfit.pipe(rows, "fit", LINE, "--emit=anomaly").out().lines().count();
    String html = html(rows, LINE);
    assertThat(found("<tr><th>([\\d,]+)", Markup.section(html, "outliers")))
        .hasSize(500)
        .contains("301");
    assertThat(Markup.text(html, "outliers")).contains(all + " rows", (all - 500) + " left out");
  }

  @Test
  void aDataFileIsNotOverwritten() throws Exception {
    Path data = Files.writeString(folder.resolve("readings.csv"), ROWS);
    Outcome outcome = report(data);
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("ends in .html");
    assertThat(data).hasContent(ROWS);
  }

  @Test
  void aMissingFolderIsRefusedBeforeTheFit() {
    Outcome outcome = report(folder.resolve("absent/fit.html"));
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("no such folder");
    assertThat(outcome.out()).isEmpty();
  }
}
