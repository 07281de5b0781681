package io.fluxfit.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.RowsAsText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunningTotalsTest {
  private record Sheet(String text, int rows, long x, long y) {
    static Sheet of(Random random, int rows, boolean flawed) {
      StringBuilder text = new StringBuilder("x,y\n");
      int lowest = random.nextBoolean() ? 0 : -50;
      long xs = 0;
      long ys = 0;
      for (int row = 0; row < rows; row++) {
        int x = lowest + random.nextInt(101);
        int y = 500 + 2 * x + random.nextInt(9);
        boolean lost = flawed && random.nextInt(100) == 0;
        text.append(x).append(',').append(!lost ? y : random.nextBoolean() ? "" : "E#R");
        text.append('\n');
        xs += x;
        ys += lost ? 0 : y;
      }
      return new Sheet(text.toString(), rows, xs, ys);
    }

    String with(long lastX, long lastY) {
      return text + lastX + "," + lastY;
    }
  }

  @Property(seed = "1", tries = 12)
  void theSumOfALongTableIsNoReadingHoweverItArrives(@ForAll long seed) {
    Random random = new Random(seed);
    Sheet sheet = Sheet.of(random, random.nextInt(1_100, 90_000), random.nextBoolean());
    byte[] text = sheet.with(sheet.x, sheet.y).getBytes(UTF_8);
    List<String> rows = RowsAsText.line().file(text);
    assertThat(rows.subList(0, sheet.rows)).isEqualTo(RowsAsText.line().file(sheet.text));
    assertThat(rows.get(sheet.rows)).isEqualTo("malformed line " + (sheet.rows + 2));
    assertThat(RowsAsText.line().pipe(text, 5_000)).isEqualTo(rows);
    assertThat(RowsAsText.line().body(text, 5_000)).isEqualTo(rows);
  }

  @Test
  void aSpikeOrARepeatAfterSilenceIsAReading() {
    Sheet sheet = Sheet.of(new Random(1), 2_000, false);
    assertThat(RowsAsText.line().file(sheet.with(sheet.x, 2 * sheet.y)))
        .endsWith(sheet.x + " " + 2 * sheet.y);
    assertThat(RowsAsText.line().file("x,y\n" + "0,0\n".repeat(2_000) + "5,5\n5,5\n"))
        .endsWith("5 5", "5 5");
    assertThat(RowsAsText.line().file("x,y\n" + "0,1\n".repeat(2_000) + "0,2000\n"))
        .endsWith("0 2000");
  }

  @Property(seed = "1", tries = 12)
  void aLevelThatEqualsTheSumAndStaysIsRead(@ForAll long seed) {
    int low = new Random(seed).nextInt(1_100, 3_000);
    String text = "x,y\n" + "5,10\n".repeat(low) + (5 * low + "," + 10 * low + "\n").repeat(50);
    assertThat(RowsAsText.line().file(text)).hasSize(low + 50).noneMatch(r -> r.contains("malf"));
  }

  @Test
  void aSumWithATimeOrAKeyIsAReading() {
    StringBuilder text = new StringBuilder("at,sensor,x,y\n");
    for (int row = 0; row <= 2_000; row++)
      text.append(Instant.ofEpochSecond(1_700_000_000 + row))
          .append(row < 2_000 ? ",a," + (1 + row % 2) + ",3\n" : ",a,3000,6000\n");
    for (String flag : List.of("--key=sensor", "--half-life=1d")) {
      assertThat(
              Fluxfit.pipe(text.toString(), "fit", "y ~ x", flag, "-o", "json")
                  .result()
                  .get("n")
                  .asInt())
          .as(flag)
          .isEqualTo(2_001);
    }
  }

  @Test
  void aRunThatResumesAtTheSumSkipsItAgain(@TempDir Path folder) throws IOException {
    Sheet sheet = Sheet.of(new Random(2), 2_000, false);
    Path file = Files.writeString(folder.resolve("sheet.csv"), sheet.with(sheet.x, sheet.y));
    String state = "--state=" + folder.resolve("state");
    for (int run = 0; run < 2; run++) {
      assertThat(
              Fluxfit.run("fit", "y ~ x", file.toString(), state, "-o", "json")
                  .result()
                  .get("n")
                  .asInt())
          .isEqualTo(sheet.rows);
    }
  }
}
