package io.fluxfit.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.fit.Batch;
import io.fluxfit.format.BodyDecoder;
import io.fluxfit.format.Input;
import io.fluxfit.format.MessageDecoder;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Formula;
import io.fluxfit.testing.RowsAsText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowOrderTest {
  private static final ZoneId ROME = ZoneId.of("Europe/Rome");
  private static final long CHANGE = Instant.parse("2026-10-25T01:00:00Z").getEpochSecond();
  private static final DateTimeFormatter LOCAL =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss").withZone(ROME);

  private final StringBuilder text = new StringBuilder("k,t,y\n");
  private final List<String> expected = new ArrayList<>();
  private final ReadOptions.Builder options = ReadOptions.builder().key("k").time("t").zone(ROME);

  private void row(String key, long time) {
    text.append(key + "," + LOCAL.format(Instant.ofEpochSecond(time)) + ",1\n");
    expected.add("[" + key + "] " + time + " 1 @" + time);
  }

  @ParameterizedTest
  @CsvSource({"600, 1", "1800, 1", "3600, 1", "3600, 3", "60, 2", "-600, 1", "-3600, 2", "2500, 1"})
  void theRepeatedHourFollowsTheOrder(int step, int ties) {
    long start = CHANGE - 3L * 3600 * Integer.signum(step);
    for (long time = start; Math.abs(time - start) < 6 * 3600; time += step) {
      for (int tie = 0; tie < ties; tie++) row("a", time);
    }
    RowsAsText reader = new RowsAsText("y ~ t", options);
    if (step > 0) {
      assertThat(reader.everyWay(text.toString())).isEqualTo(expected);
      return;
    }
    assertThat(reader.body(text.toString().getBytes(UTF_8), 7)).isEqualTo(expected);
    Collections.reverse(expected);
    assertThat(reader.file(text.toString())).isEqualTo(expected);
  }

  @Test
  void eachKeyHasItsOwnOrderAcrossChunks() {
    for (String key : List.of("a", "b")) {
      for (long time = CHANGE - 5000; time < CHANGE + 5000; time++) row(key, time);
    }
    for (long time = CHANGE - 5000; time < CHANGE + 5000; time += 2) {
      for (String key : List.of("c", "d", "e")) row(key, time);
      if (time > CHANGE + 900) row("late", time);
    }
    assertThat(new RowsAsText("y ~ t", options).file(text.toString())).isEqualTo(expected);
  }

  @Test
  void aLittleDisorderAndOffsetsAreTakenAsTheyStand() {
    for (long time : new long[] {-3700, -1000, -1020, -10, 5, 900, 880}) row("a", CHANGE + time);
    expected.add("[a] %d 1 @%<d".formatted(CHANGE - 3000));
    text.append("a,2026-10-25T02:10:00+02:00,1\n");
    assertThat(new RowsAsText("y ~ t", options).file(text.toString())).isEqualTo(expected);
  }

  @Test
  void messagesAreInOrderToo() {
    for (long time = CHANGE - 7200; time < CHANGE + 7200; time += 900) row("a", time);
    MessageDecoder decoder =
        new MessageDecoder(
            Formula.parse("y ~ t").bindWithoutHeader(List.of()),
            options.columns(List.of("k", "t", "y")).build(),
            true);
    Batch batch = new Batch(2, 1);
    text.toString()
        .lines()
        .skip(1)
        .forEach(m -> decoder.decode(m.getBytes(UTF_8), null, null, batch));
    assertThat(new RowsAsText("y ~ t", options).show(batch)).isEqualTo(expected);
  }

  @Test
  void aPostGoesOnFromTheOneBefore() {
    for (long time = CHANGE - 7200; time < CHANGE + 7200; time += 900) row("a", time);
    BodyDecoder body =
        new BodyDecoder(Formula.parse("y ~ t").bindWithoutHeader(List.of()), options.build(), true);
    List<String> rows = new ArrayList<>();
    for (String line : text.toString().lines().skip(1).toList()) {
      body = body.following();
      body.push(UTF_8.encode("k,t,y\n" + line + "\n"));
      rows.addAll(new RowsAsText("y ~ t", options).show(body.next()));
    }
    assertThat(rows).isEqualTo(expected);
  }

  @Test
  void aFileResumesInTheSecondPass(@TempDir Path folder) throws IOException {
    Map<String, String> marks = new HashMap<>();
    List<String> rows = new ArrayList<>();
    for (long time = CHANGE - 1800; time < CHANGE + 3000; time += 600) {
      row("a", time);
      Path file = Files.writeString(folder.resolve("log.csv"), text);
      Input input = Input.open(file, Formula.parse("y ~ t"), options.build());
      for (Batch batch : input.batches(true, marks).toIterable()) {
        rows.addAll(new RowsAsText("y ~ t", options).show(batch));
        marks.put(batch.position().getKey(), batch.position().getValue());
      }
    }
    assertThat(rows).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "ms, 4294966296 704 1704, 4294966.296 4294968 4294969",
    "ms, 2147483000 -2147483296, 2147483 2147484",
    "us, 4294000000 32704, 4294 4295",
    "ms, 90000 1000, 90 1",
    ", 23:59:58 00:00:02 23:59:59 00:00:03, 86398 86402 86399 86403",
    ", 5:00:00 23:00:00 1:00:00, 18000 82800 3600",
    ", 17:00:00 21:00:00 01:00:00, 61200 75600 90000",
    ", 00:15:00 00:05:00 23:55:00, 900 300 -300",
    ", 0:00:00 23:00:00 0:00:00, 0 82800 0",
    ", 1:00:00 30:00:00 2:00:00, 3600 108000 7200"
  })
  void aClockThatStartsAgainKeepsRunning(String format, String cells, String times) {
    String table = "t,x,y\n" + cells.replace(" ", ",1,2\n") + ",1,2\n";
    assertThat(
            new RowsAsText("y ~ x", ReadOptions.builder().time("t").timeFormat(format))
                .body(table.getBytes(UTF_8), 7))
        .map(row -> Math.round(Double.parseDouble(row.substring("1 2 @".length())) * 1e3) / 1e3)
        .map(RowsAsText::plain)
        .containsExactly(times.split(" "));
  }
}
