package io.fluxfit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Line;
import io.fluxfit.testing.Programs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateTest {
  @TempDir Path folder;

  private Fluxfit.Outcome run(Path file, String... options) {
    List<String> words =
        new ArrayList<>(List.of("fit", Line.FORMULA, file.toString(), "-o", "json"));
    words.addAll(List.of(options));
    return Fluxfit.run(words.toArray(new String[0]));
  }

  private Fluxfit.Outcome resume(Path file, String... options) {
    List<String> words = new ArrayList<>(List.of(options));
    words.addAll(List.of("--state", folder.resolve("state").toString()));
    return run(file, words.toArray(new String[0]));
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @Test
  void anotherFileAddsAndTheFirstAgainAddsNothing() throws IOException {
    Path first = write("first.csv", Line.csv(0, 40_000));
    Line.assertFits(resume(first).result(), 0, 40_000);
    Line.assertFits(resume(write("second.csv", Line.csv(40_000, 40_100))).result(), 0, 40_100);
    Line.assertFits(resume(first).result(), 0, 40_100);
  }

  @Test
  void anUnfinishedLastLineIsLearnedOnlyAsItEndsUp() throws IOException {
    String last = Line.rows(50, 51);
    Path log = write("log.csv", Line.csv(0, 50) + last.substring(0, last.indexOf(',') + 2));
    assertThat(resume(log).result().get("n").asInt()).isEqualTo(51);
    Files.writeString(log, last.substring(last.indexOf(',') + 2) + Line.rows(51, 60), APPEND);
    Line.assertFits(resume(log).result(), 0, 60);
  }

  @Test
  void filesOfOneUnfinishedRowEachAddItUnlessTheyCompleteIt() throws IOException {
    assertThat(n("x,y\n1,2.5")).isEqualTo(1);
    assertThat(n("x,y\n2,2.5")).isEqualTo(2);
    assertThat(n("x,y\n2,4.1")).isEqualTo(3);
    assertThat(n("x,y\n2,4.17")).isEqualTo(3);
    assertThat(n("x,y\n2,4.17\n3,6")).isEqualTo(4);
  }

  @Test
  void theLastDescentIsNotSaved() throws IOException {
    String[] options = {"--optimizer", "momentum", "--batch", "7"};
    Path log = write("log.csv", Line.csv(0, 100));
    resume(log, options);
    Files.writeString(log, Line.rows(100, 200), APPEND);
    JsonNode unbroken = run(log, options).result();
    assertThat(resume(log, options).result()).isEqualTo(unbroken);
  }

  @Test
  void aPipeWithoutTimesAddsAllItsRows() {
    String state = folder.resolve("state").toString();
    Fluxfit.pipe(Line.csv(0, 100), "fit", Line.FORMULA, "--state", state);
    JsonNode result =
        Fluxfit.pipe(Line.csv(100, 200), "fit", Line.FORMULA, "--state", state, "-o", "json")
            .result();
    Line.assertFits(result, 0, 200);
  }

  private static final Instant START = Instant.parse("2026-03-11T00:00:00Z");

  /** These rows of the line, ten minutes apart, each as the format has its time, x and y. */
  private static String timed(String header, String format, LongStream rows) {
    return rows.mapToObj(
            row ->
                String.format(
                    format.contains(";") ? Locale.GERMANY : Locale.ROOT,
                    format,
                    START.plusSeconds(600 * row).atZone(ZoneOffset.UTC),
                    Line.x(row),
                    Line.y(row)))
        .collect(Collectors.joining("", header, ""));
  }

  private static String timed(long from, long to) {
    return timed("time,x,y\n", "%1$tFT%1$tTZ,%2$s,%3$s\n", LongStream.range(from, to));
  }

  private long n(String text, String... options) throws IOException {
    return resume(write("next.csv", text), options).result().get("n").asLong();
  }

  @Test
  void anOverlappingExportAddsEachRowOnceHoweverItIsSaved() throws IOException {
    n(timed(0, 1000));
    JsonNode result = resume(write("overlap.csv", timed(500, 1500))).result();
    Line.assertFits(result, 0, 1500);
    assertThat(result.at("/skipped/repeated").asInt()).isEqualTo(500);
    LongStream newestFirst = LongStream.range(0, 1000).map(row -> 1999 - row);
    String german = timed("y;Zeit;x\r\n", "%3$.4f;%1$td.%1$tm.%1$tY %1$tR;%2$.0f\r\n", newestFirst);
    Line.assertFits(resume(write("german.csv", german)).result(), 0, 2000);
    assertThat(n(timed(0, 1000) + timed(500, 1500))).isEqualTo(2000);
    assertThat(n(Line.csv(1900, 2100))).isEqualTo(2100);
    String cut = timed(100, 300);
    assertThat(n(cut.substring(0, cut.lastIndexOf(',') + 2))).isEqualTo(2100);
  }

  @Test
  void aFormulaOfEveryColumnTakesThemInAnyOrder() throws IOException {
    StringBuilder first = new StringBuilder("x,z,y\n");
    StringBuilder second = new StringBuilder("y,z,x\n");
    for (int row = 0; row < 100; row++) {
      double y = Line.y(row) + 100 * (row % 7);
      if (row < 60) first.append(Line.x(row) + "," + row % 7 + "," + y + "\n");
      second.append(y + "," + row % 7 + "," + Line.x(row) + "\n");
    }
    String[] fit = {"fit", "y ~ .", folder + "/next.csv", "-o", "json", "--state", folder + "/s"};
    write("next.csv", first.toString());
    Fluxfit.run(fit);
    write("next.csv", second.toString());
    JsonNode result = Fluxfit.run(fit).result();
    assertThat(result.get("n").asInt()).isEqualTo(100);
    assertThat(result.at("/params/z").asDouble()).isBetween(99.0, 101.0);
  }

  @Test
  void aRunThatIsBrokenOffInAnOverlapGoesOnWhereItWas() throws IOException {
    n(timed(0, 1000));
    Path next = write("broken.csv.gz", "");
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write(timed(100, 30_000).getBytes(UTF_8));
    }
    Files.write(next, Arrays.copyOf(zipped.toByteArray(), zipped.size() / 2));
    assertThat(resume(next).status()).isEqualTo(2);
    assertThat(n(timed(0, 10))).isBetween(5_000L, 25_000L);
    Files.write(next, zipped.toByteArray());
    Line.assertFits(resume(next).result(), 0, 30_000);
  }

  @Test
  void aCorrectedRowIsRefusedAndTheStoreStaysAsItWas() throws IOException {
    n(timed(0, 100), "--sequence", "time");
    Path database = folder.resolve("state/state.db");
    byte[] before = Files.readAllBytes(database);
    String corrected = timed(0, 150).replace("," + Line.y(0) + "\n", ",77\n");
    Fluxfit.Outcome refused = resume(write("corrected.csv", corrected), "--sequence", "time");
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("line 2 ", "already learned", "another directory");
    assertThat(database).hasBinaryContent(before);
  }

  @Test
  void aTimeColumnThatTheFitIgnoresShowsEqualReadingsToBeNew() throws IOException {
    for (long day = 0; day < 2; day++) {
      StringBuilder text = new StringBuilder("timestamp,x,y\n");
      for (int row = 0; row < 100; row++) {
        text.append(1_800_000_000 + 86_400 * day + row).append(',').append(Line.rows(row, row + 1));
        if (row == 50) text.append("never,1,2\n");
      }
      assertThat(n(text.toString())).isEqualTo(101 * (day + 1));
    }
  }

  @Test
  void aLastLineWithNoLineEndCountsOnceWhateverFollows() throws IOException {
    String first = Line.csv(0, 50).strip();
    assertThat(n(first)).isEqualTo(50);
    assertThat(n(first)).isEqualTo(50);
    assertThat(n(Line.csv(50, 100).strip())).isEqualTo(100);
    assertThat(n(first)).isEqualTo(100);
    assertThat(n(Line.csv(80, 150).strip())).isEqualTo(150);
    assertThat(n(Line.csv(120, 150))).isEqualTo(150);
    Line.assertFits(resume(write("all.csv", Line.csv(0, 200))).result(), 0, 200);
  }

  @Test
  void aLineThatWasCutShortGivesWayToTheWholeOneInAnotherFile() throws IOException {
    String cut = timed(0, 51);
    n(cut.substring(0, cut.lastIndexOf(',') + 2));
    Line.assertFits(resume(write("later.csv", timed(40, 60))).result(), 0, 60);
  }

  @Test
  void rowsThatWereFilteredAreNewInAnotherCopy() throws IOException {
    assertThat(n(timed(0, 300), "--where", "x < 50")).isLessThan(200);
    Line.assertFits(
        resume(write("again.csv", timed(0, 300).replace("\n", "\r\n"))).result(), 0, 300);
  }

  @Test
  void aPipeWithTimesAddsEachRowOnce() throws IOException {
    String[] fit = {"fit", Line.FORMULA, "-o", "json", "--state", folder + "/state"};
    n(timed(0, 20_000).strip());
    Line.assertFits(Fluxfit.pipe(timed(100, 21_000), fit).result(), 0, 21_000);
    String corrected = timed(0, 100).replace("," + Line.y(50) + "\n", ",77\n");
    assertThat(Fluxfit.pipe(corrected, fit).err()).contains("line 52 ", "already learned");
    assertThat(n(timed(20_900, 21_100))).isEqualTo(21_100);
  }

  @Test
  void aFollowedFileThatIsReplacedAddsOnlyItsNewRows() throws Exception {
    n(timed(0, 100));
    Path log = write("log.csv", timed(50, 200));
    String state = folder.resolve("state").toString();
    try (Fluxfit.Running fit =
        Fluxfit.start(
            "fit",
            Line.FORMULA,
            log.toString(),
            "--follow",
            "--state",
            state,
            "-o",
            "json",
            "--emit",
            "step,result")) {
      awaitRows(fit, 200);
      Files.move(write("export.tmp", timed(150, 300)), log, REPLACE_EXISTING);
      awaitRows(fit, 300);
      Files.writeString(log, timed(300, 310).substring("time,x,y\n".length()), APPEND);
      awaitRows(fit, 310);
      // An export that is seen half-written, and then grows past the bytes of the first file.
      Files.move(write("export.tmp", timed(0, 20)), log, REPLACE_EXISTING);
      Thread.sleep(1_000);
      Files.writeString(log, timed(20, 315).substring("time,x,y\n".length()), APPEND);
      awaitRows(fit, 315);
      Line.assertFits(fit.terminate().result(), 0, 315);
    }
    assertThat(n(timed(20, 320))).isEqualTo(320);
  }

  private static void awaitRows(Fluxfit.Running fit, int rows) throws Exception {
    Programs.await(
        rows + " rows", Duration.ofMinutes(1), () -> fit.out().contains("\"n\":" + rows + ","));
  }

  @Test
  void anotherKeyIsRefusedByName() throws IOException {
    Path file = write("keyed.csv", "x,y,unit\n1,2,a\n2,3,a\n3,5,a\n");
    resume(file);
    Fluxfit.Outcome refused = resume(file, "--key", "unit");
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err())
        .contains(folder.resolve("state") + " was made for key none, not 'unit'");
  }
}
