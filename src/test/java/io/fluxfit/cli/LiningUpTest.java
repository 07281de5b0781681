package io.fluxfit.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Outcome;
import io.fluxfit.testing.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Several files, joins, averages, long tables and files that run backwards, as commands. */
class LiningUpTest {
  private static final String LINE = "y = a*x + b";
  private static final Instant START = Instant.parse("2026-03-14T00:00:00Z");

  @TempDir Path folder;

  private static double x(int i) {
    return Math.round(1e4 * (20 + 10 * Math.sin(i))) / 1e4;
  }

  private static double y(int i) {
    return Math.round(1e4 * (2 * x(i) + 1 + Math.cos(7 * i))) / 1e4;
  }

  private static String at(int minute) {
    return START.plusSeconds(60L * minute).toString();
  }

  /** The lines from one number up to another, or down to it. */
  private static String lines(int from, int to, IntFunction<String> line) {
    StringBuilder text = new StringBuilder();
    for (int i = from; i != to; i += Integer.signum(to - from))
      text.append(line.apply(i)).append('\n');
    return text.toString();
  }

  private static String whole(int from, int to) {
    return "time,x,y\n" + lines(from, to, i -> at(i) + "," + x(i) + "," + y(i));
  }

  private String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private String state() {
    return "--state=" + folder.resolve("state");
  }

  private static Outcome piped(String input, String formula, String... words) {
    List<String> all = new ArrayList<>(List.of("fit", formula, "-o", "json"));
    all.addAll(List.of(words));
    return Fluxfit.pipe(input, all.toArray(String[]::new));
  }

  private static Outcome fit(String formula, String... words) {
    return piped("", formula, words);
  }

  private static void assertLine(JsonNode result, int... rows) {
    double[] exact =
        new Table(
                Table.column(rows.length, i -> x(rows[i])),
                Table.column(rows.length, i -> y(rows[i])))
            .exactLine();
    assertThat(result.path("n").asInt()).as("n of %s", result).isEqualTo(rows.length);
    assertThat(result.path("params").elements().next().asDouble())
        .isCloseTo(exact[0], within(1e-9));
  }

  private static int[] upTo(int count) {
    return IntStream.range(0, count).toArray();
  }

  @Test
  void filesOfAnyLayoutAreReadInTurnAndNamedInMessages() throws IOException {
    String march = file("march.csv", whole(0, 20) + at(20) + ",oops,1");
    String april =
        file(
            "april.csv",
            "Logger\ny;x\n" + lines(20, 30, i -> (y(i) + ";" + x(i)).replace('.', ',')));
    String may = file("may.jsonl", lines(30, 40, i -> "{\"x\":" + x(i) + ",\"y\":" + y(i) + "}"));
    Outcome outcome = fit(LINE, march, april, file("june.csv", "x,y\n"), may);
    assertLine(outcome.result(), upTo(40));
    assertThat(outcome.err())
        .contains(march + " line 22: malformed", "june.csv: the input has a header, but no rows");

    Outcome refused = fit(LINE, march, file("other.csv", "u,y\n1,2\n"), state());
    assertThat(refused.err()).contains("other.csv: there is no column 'x'", "--join");
    assertThat(refused.out()).isEmpty();
    assertThat(fit(LINE, march, "mqtt://ann:secret@localhost/t").err())
        .contains("must all be files")
        .doesNotContain("secret");
  }

  @Test
  void overlappingFilesAddEachRowOnceUnderState() throws IOException {
    String first = file("1.csv", whole(0, 30).strip());
    String second = file("2.csv", whole(20, 50).strip());
    String third = file("3.csv", whole(50, 60));
    assertLine(fit(LINE, first, second, state()).result(), upTo(50));
    assertLine(fit(LINE, first, second, third, state()).result(), upTo(60));
    assertLine(fit(LINE, first, second, third, first, state()).result(), upTo(60));
  }

  @ParameterizedTest
  @CsvSource({
    "y ~ elapsed, --window=10",
    "y ~ x, --window=10",
    "y ~ x, --half-life=5m",
    "'y ~ lag(x, 2)', --runs=gap:1h"
  })
  void newestFirstIsTheSameAsSorted(String formula, String option) throws IOException {
    JsonNode sorted = fit(formula, file("up.csv", whole(0, 40)), option).result();
    for (Outcome outcome :
        List.of(
            fit(formula, file("down.csv", whole(39, -1)), option),
            piped(whole(39, -1), formula, option))) {
      assertThat(outcome.result().get("params")).isEqualTo(sorted.get("params"));
      assertThat(outcome.result().get("time")).isEqualTo(sorted.get("time"));
    }
  }

  @Test
  void aLogThatGrowsAtItsTopAddsOnlyItsNewRows() throws IOException {
    int[] latest = IntStream.range(40, 60).toArray();
    fit(LINE, file("log.csv", whole(39, -1).strip()), "--window=20", state());
    for (int run = 0; run < 2; run++) {
      JsonNode result =
          fit(LINE, file("log.csv", whole(59, 9).strip()), "--window=20", state()).result();
      assertLine(result, latest);
      assertThat(result.path("observations").asInt()).isEqualTo(60);
    }
  }

  private String sensor(int hours) throws IOException {
    return file(
        "sensor.csv",
        "time,x\n" + lines(0, 60 * hours, i -> at(i) + "," + (x(i / 60) + (i % 2 == 0 ? 3 : -3))));
  }

  @Test
  void aFastSensorIsAveragedAndAJoinSaysSo() throws IOException {
    String reference =
        file("reference.csv", "y,at\n" + lines(11, -1, i -> y(i) + "," + at(60 * i)));
    assertLine(fit(LINE, sensor(12), reference, "--average=1h").result(), upTo(12));
    Outcome joined = fit(LINE, reference, sensor(12), "--join=5m");
    assertThat(joined.err()).contains("much faster", "--average");
    assertThat(joined.result().at("/skipped/no_target").asInt()).isEqualTo(12 * 59);
  }

  @Test
  void anAverageGoesOnThroughRunsAndOverlaps() throws IOException {
    String reference = file("reference.csv", "at,y\n" + lines(0, 6, i -> at(60 * i) + "," + y(i)));
    assertLine(fit(LINE, sensor(6), reference, "--average=1h", state()).result(), upTo(6));
    for (int run = 0; run < 2; run++) {
      String again = file("again.csv", "y,at\n" + lines(3, 12, i -> y(i) + "," + at(60 * i)));
      assertLine(fit(LINE, sensor(12), again, "--average=1h", state()).result(), upTo(12));
    }
  }

  @Test
  void daysAreThoseOfTheZone() throws IOException {
    String hourly =
        file(
            "hourly.csv",
            "time,x\n" + lines(0, 24 * 5, i -> at(60 * i).replace("Z", "") + "," + x(i / 24)));
    String daily =
        file("daily.csv", "date,y\n" + lines(0, 5, i -> "2026-03-" + (14 + i) + "," + y(i)));
    assertLine(fit(LINE, hourly, daily, "--average=1d", "--zone=Asia/Tokyo").result(), upTo(5));
  }

  @Test
  void oneReferenceFileServesEveryKeyWithFilterAndWeight() throws IOException {
    String fleet =
        file(
            "fleet.csv",
            "time,unit,site,x\n"
                + lines(
                    0,
                    20,
                    i ->
                        at(i)
                            + ",u1,roof,"
                            + x(i)
                            + "\n"
                            + at(i)
                            + ",u2,roof,"
                            + x(i)
                            + "\n"
                            + at(i)
                            + ",u1,shed,7"));
    String reference =
        file(
            "reference.csv",
            "time,y,sd\n" + lines(0, 20, i -> at(i) + "," + y(i) + "," + (i == 19 ? 0 : 1)));
    for (String option : List.of("--join=10s", "--average=1m")) {
      List<JsonNode> results =
          fit(LINE, reference, fleet, option, "--key=unit", "--where=site == 'roof'", "--sigma=sd")
              .events("result");
      assertThat(results).hasSize(2).allSatisfy(result -> assertLine(result, upTo(19)));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "NA"})
  void aTableWithABlankInEachRowIsJoined(String blank) {
    String table =
        "time,x,y\n"
            + lines(
                0,
                20,
                i -> at(i) + "," + x(i) + "," + blank + "\n" + at(i) + "," + blank + "," + y(i));
    assertLine(piped(table, LINE, "--join=10s").result(), upTo(20));
  }

  @Test
  void homeAssistantsExportIsPivoted() throws IOException {
    String export =
        "entity_id,state,last_changed\n"
            + lines(
                0,
                30,
                i ->
                    "sensor.good,"
                        + (i == 29 ? "unknown" : y(i))
                        + ","
                        + at(i).replace(":00Z", ":05.000Z"))
            + lines(0, 30, i -> "light.hall,dim," + at(i))
            + lines(0, 30, i -> "sensor.cheap," + (i == 28 ? "unavailable" : x(i)) + "," + at(i));
    String file = file("history.csv", export);
    String formula = "sensor.good = gain*sensor.cheap + b";
    JsonNode result = fit(formula, file, "--pivot=entity_id:state", "--join=5m").result();
    assertLine(result, upTo(28));
    assertThat(result.at("/skipped/missing").asInt()).isEqualTo(2);
    assertThat(result.at("/skipped/filtered").asInt()).isEqualTo(30);
    assertLine(
        piped(export, formula, "--params=gain,b", "--pivot=entity_id:state", "--join=5m").result(),
        upTo(28));
    assertThat(fit(formula, file).err()).contains("--pivot entity_id:state");
    assertThat(fit("sensor.god ~ sensor.cheap", file, "--pivot=entity_id:state").err())
        .contains("'sensor.good'");
    assertThat(fit(formula, file, "--pivot=entity:state").err()).contains("no column 'entity'");
  }

  /** As Home Assistant writes it: each series opens with its state at the range's start. */
  private String history(int from, int to) throws IOException {
    String opening = from == 0 ? "" : "%s,%s," + at(from).replace(":00Z", ":00.5Z") + "\n";
    return file(
        "history-" + from + "-" + to + ".csv",
        "entity_id,state,last_changed\n"
            + opening.formatted("x", x(from - 1))
            + lines(from, to, i -> "x," + x(i) + "," + at(i).replace(":00Z", ":05Z"))
            + opening.formatted("y", y(from - 1))
            + lines(from, to, i -> "y," + y(i) + "," + at(i).replace(":00Z", ":09Z")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"--join=10s", "--average=1m"})
  void anExportThatRestatesItsFirstReadingsAddsOnlyItsNewOnes(String option) throws IOException {
    String pivot = "--pivot=entity_id:state";
    assertLine(fit(LINE, history(0, 40), pivot, option, state()).result(), upTo(40));
    assertLine(fit(LINE, history(10, 60), pivot, option, state()).result(), upTo(60));
  }

  @Test
  void mergedFilesThatOverlapAddEachRowOnceUnderState() throws IOException {
    String[] words = {
      history(0, 30), history(0, 50), "--pivot=entity_id:state", "--join=10s", state()
    };
    assertLine(fit(LINE, words).result(), upTo(50));
  }

  @Test
  void timesOfDayGoOnFromOneFileToTheNext() throws IOException {
    IntFunction<String> line = i -> at(30 * i).substring(11, 19) + "," + 1800 * i;
    String first = file("1.csv", "time,y\n" + lines(0, 48, line));
    String second = file("2.csv", "time,y\n" + lines(48, 96, line));
    assertThat(fit("y ~ elapsed", first, second).result().at("/params/elapsed").asDouble())
        .isCloseTo(1, within(1e-9));
  }

  @Test
  void influxsAnnotatedCsvIsPivotedForEachKey() throws IOException {
    String head =
        """
        #group,false,false,true,true,false,false,true,true,true
        #datatype,string,long,dateTime:RFC3339,dateTime:RFC3339,dateTime:RFC3339,double,string,string,string
        #default,_result,,,,,,,,
        ,result,table,_start,_stop,_time,_value,_field,_measurement,host
        """;
    StringBuilder text = new StringBuilder();
    for (String field : List.of("y", "x")) {
      text.append(head);
      for (String host : List.of("h1", "h2")) {
        text.append(
            lines(
                0,
                20,
                i ->
                    String.join(
                        ",",
                        "",
                        "",
                        "0",
                        at(0),
                        at(99),
                        at(i),
                        "" + (field.equals("x") ? x(i) : y(i)),
                        field,
                        "lab",
                        host)));
      }
      text.append('\n');
    }
    Outcome outcome =
        fit(
            LINE,
            file("query.csv", text.toString().replace("\n", "\r\n")),
            "--pivot=_field:_value",
            "--key=host");
    assertThat(outcome.events("result"))
        .as(outcome.err())
        .hasSize(2)
        .allSatisfy(result -> assertLine(result, upTo(20)));
    assertThat(outcome.err()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--join=10s", "--average=1m"})
  void aConditionFromAnotherFileEndsRuns(String option) throws IOException {
    String heater =
        file(
            "heater.csv",
            "time,heater\n" + at(0) + ",off\n" + at(10) + ",on\n" + at(15) + ",off\n");
    List<JsonNode> runs =
        fit(LINE, heater, file("log.csv", whole(0, 30)), option, "--runs=heater == 0")
            .events("result");
    assertThat(runs).hasSize(2);
    assertLine(runs.get(0), upTo(10));
    assertLine(runs.get(1), IntStream.range(15, 30).toArray());
  }
}
