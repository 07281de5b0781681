package io.fluxfit.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.fit.Batch;
import io.fluxfit.format.Input;
import io.fluxfit.format.MessageDecoder;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Formula;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The time of rows whose fit needs none. */
class TimeColumnsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          at         | 2026-03-14; soon; 2026-03-15                | 2026-03-14T00:00:00Z; none; 2026-03-15T00:00:00Z
          day        | 03/04/2026; 13/04/2026                      | 2026-04-03T00:00:00Z; 2026-04-13T00:00:00Z
          day        | 03/04/2026; 04/04/2026                      | none; none
          at         | 2026-03-14 08:00 CST                        | none
          timestamp  | 1773475200000                               | 2026-03-14T08:00:00Z
          time       | 5                                           | none
          millis     | 1773475200                                  | none
          serial     | 1773475200                                  | none
          clock      | 08:00:00                                    | none
          start,end  | 2026-03-14,2026-03-15                       | none
          start,time | 2026-03-14,2026-03-15                       | 2026-03-15T00:00:00Z
          day,clock  | 2026-03-14,08:00:00                         | 2026-03-14T08:00:00Z
          """)
  void isTakenWhereItIsSureAndNeverCostsARow(String header, String cells, String times)
      throws IOException {
    StringBuilder text = new StringBuilder(header + ",x,y\n");
    for (String cell : cells.split("; ", -1)) text.append(cell).append(",1,2\n");
    Path file = Files.writeString(folder.resolve("log.csv"), text);
    Batch batch =
        Input.open(file, Formula.parse("y ~ x"), ReadOptions.defaults())
            .batches(false)
            .blockFirst();
    assertThat(batch.isPlain()).isTrue();
    assertThat(
            IntStream.range(0, batch.size())
                .mapToDouble(batch::stamp)
                .mapToObj(TimeColumnsTest::iso))
        .containsExactly(times.split("; ", -1));
  }

  private static String iso(double seconds) {
    return Double.isNaN(seconds) ? "none" : Instant.ofEpochSecond((long) seconds).toString();
  }

  @Test
  void aMessageHasItsOwnTimeOrElseTheDefault() {
    MessageDecoder decoder =
        new MessageDecoder(
            Formula.parse("y ~ x").bindWithoutHeader(List.of()), ReadOptions.defaults(), false);
    decoder.setDefaultTime(7);
    Batch batch = new Batch(2, 1);
    decoder.decode(
        "m x=1,y=2 1773475200\nm x=1,y=2".getBytes(StandardCharsets.UTF_8), null, null, batch);
    assertThat(List.of(batch.stamp(0), batch.stamp(1))).containsExactly(1773475200.0, 7.0);
    assertThat(batch.isTimed()).isFalse();
  }
}
