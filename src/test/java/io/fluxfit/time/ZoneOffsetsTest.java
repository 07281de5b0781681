package io.fluxfit.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ZoneOffsetsTest {
  private static final int DAY = 86_400;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Europe/Berlin",
        "Australia/Lord_Howe",
        "Pacific/Apia",
        "Africa/Casablanca",
        "+05:45"
      })
  void agreesWithTheRulesAndKnowsWhenAChangeIsNear(String name) {
    ZoneId zone = ZoneId.of(name);
    ZoneOffsets offsets = new ZoneOffsets(zone);
    Random random = new Random(1);
    int changing = 0;
    long shown = 1_300_000_000;
    for (int i = 0; i < 20_000; i++, shown += random.nextInt(-3_000, 9_000)) {
      int offset = offsets.at(shown);
      assertThat(offset).isEqualTo(byRules(zone, shown));
      if (offsets.isChanging()) changing++;
      else
        assertThat(offset)
            .isEqualTo(byRules(zone, shown - DAY))
            .isEqualTo(byRules(zone, shown + DAY));
    }
    assertThat(changing).isLessThan(2_000);
  }

  private static int byRules(ZoneId zone, long shown) {
    return zone.getRules()
        .getOffset(LocalDateTime.ofEpochSecond(shown, 0, ZoneOffset.UTC))
        .getTotalSeconds();
  }
}
