package io.fluxfit.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ClockSpansTest {
  private static final long START = Instant.parse("2026-01-01T00:00:00Z").getEpochSecond();
  private static final List<ZoneId> ZONES =
      List.of(
          ZoneOffset.UTC,
          ZoneId.of("Europe/Berlin"),
          ZoneId.of("America/Santiago"),
          ZoneId.of("Asia/Kathmandu"),
          ZoneId.of("Australia/Lord_Howe"));

  private static double midnight(LocalDate day, ZoneId zone) {
    return (double) day.atStartOfDay(zone).toEpochSecond();
  }

  @Test
  void daysAndWeeksAreThoseOfTheCalendar() {
    for (ZoneId zone : ZONES) {
      ClockSpans days = new ClockSpans(86_400, zone);
      ClockSpans weeks = new ClockSpans(7 * 86_400, zone);
      for (long time = START; time < START + 366 * 86_400; time += 1_800) {
        LocalDate day = LocalDate.ofInstant(Instant.ofEpochSecond(time), zone);
        assertThat(
                new double[] {
                  days.start((double) time), days.end((double) time), weeks.start((double) time)
                })
            .as("%s in %s", time, zone)
            .containsExactly(
                midnight(day, zone),
                midnight(day.plusDays(1), zone),
                midnight(day.with(DayOfWeek.MONDAY), zone));
      }
    }
  }

  @Test
  void aSpanOfAnyLengthHoldsItsTime() {
    SplittableRandom random = new SplittableRandom(1);
    for (double length : new double[] {0.1, 1, 90, 3_600, 7_200, 21_600, 30 * 86_400}) {
      for (ZoneId zone : ZONES) {
        ClockSpans spans = new ClockSpans(length, zone);
        for (int i = 0; i < 2_000; i++) {
          double time = START + random.nextLong(315_360_000) / 10.0;
          assertThat(time).isGreaterThanOrEqualTo(spans.start(time)).isLessThan(spans.end(time));
          // Lord Howe's half hour of summer time cuts the hour in which it changes.
          if (!zone.getId().endsWith("Howe"))
            assertThat(spans.start(spans.start(time))).isEqualTo(spans.start(time));
        }
      }
    }
  }
}
