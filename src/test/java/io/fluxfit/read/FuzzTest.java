package io.fluxfit.read;

import static io.fluxfit.read.Fuzz.SAMPLES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Gives the fuzz target seeded damage to good input, so that every build runs it a little. */
class FuzzTest {
  @ParameterizedTest
  @CsvSource({
    "0, 0", "0, 3", "1, 0", "1, 1", "1, 2", "1, 3", "3, 0", "3, 1", "3, 2", "4, 5", "4, 6", "5, 7",
    "6, 8", "6, 9", "7, 10", "7, 11", "0, 12", "3, 12", "0, 13", "1, 13", "8, 13", "0, 14", "0, 15",
    "8, 16", "8, 17", "8, 18", "9, 19", "7, 20", "7, 21"
  })
  void anUndamagedSampleIsRead(int parser, int sample) {
    assertThat(Fuzz.read(parser, SAMPLES.get(sample).getBytes(UTF_8))).isPositive();
  }

  @Test
  void damagedInputIsReadOrRefusedWithAMessage() {
    int[] read = new int[Fuzz.PARSERS];
    int[] refused = new int[Fuzz.PARSERS];
    Random random = new Random(1);
    for (int run = 0; run < Integer.getInteger("fuzz.runs", 3000); run++) {
      int choice = random.nextInt(Fuzz.CHOICES);
      int parser = choice % Fuzz.PARSERS;
      String sample =
          SAMPLES.get(
              parser == 9
                  ? 19
                  : parser == 4 ? 5 + random.nextInt(2) : random.nextInt(SAMPLES.size()));
      StringBuilder text = new StringBuilder(sample);
      for (int edits = random.nextInt(5); edits > 0 && text.length() > 0; edits--) {
        String donor = random.nextBoolean() ? sample : SAMPLES.get(random.nextInt(SAMPLES.size()));
        int from = random.nextInt(donor.length());
        int at = random.nextInt(text.length());
        String part = donor.substring(from, Math.min(donor.length(), from + random.nextInt(4)));
        text.replace(at, at + (random.nextInt(20) == 0 ? 99 : random.nextInt(3)), part);
      }
      byte[] bytes = text.toString().getBytes(UTF_8);
      assertThatCode(
              () -> {
                int[] outcome = Fuzz.read(choice, bytes) > 0 ? read : refused;
                if (!SAMPLES.contains(text.toString())) outcome[choice % Fuzz.PARSERS]++;
              })
          .as("parser %d on %s", choice, text)
          .doesNotThrowAnyException();
    }
    assertThat(read).as("damaged samples that each parser read").doesNotContain(0);
    assertThat(refused).as("damaged samples that each parser refused").doesNotContain(0);
  }
}
