package io.fluxfit.read.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fluxfit.format.InputException;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.testing.RowsAsText;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimestampParserTest {
  private static String at(String instant) {
    return "@" + RowsAsText.plain(Instant.parse(instant).toEpochMilli() / 1e3);
  }

  private static List<String> read(String cell, ReadOptions.Builder options) {
    return new RowsAsText("y ~ x", options.time("t")).everyWay("t\tx\ty\n" + cell + "\t1\t2\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-03-14T21:15:00Z",
        "2026-03-14 21:15",
        "2026-03-14T22:15:00.000+01:00",
        "2026-03-14 16:15:00-05",
        "2026-03-15T02:45:00,0+0530",
        "20260314T211500Z",
        "2026-03-14 21:15:00 UTC",
        "2026-03-14 22:15:00 +0100 CET",
        "2026/3/14 21:15:00",
        "2026-03-14 22:15:00 CET",
        "03/14/2026 5:15 PM EDT",
        "2026-03-14T22:15+01:00[Europe/Paris]",
        "14/03/2026 21.15.00",
        "14.03.2026 21:15",
        "3/14/2026 9:15:00 PM",
        "3/14/26, 9:15\u202fpm",
        "14-Mar-2026 21:15",
        "14 March 2026 21:15",
        "Sat, 14 Mar 2026 21:15:00 GMT",
        "Mar 14, 2026 9:15 PM",
        "Sat Mar 14 21:15:00 2026",
        "Sat Mar 14 10:15:00 PM CET 2026",
        "Sat Mar 14 21:15:00 +0000 2026",
        "20260314211500",
        "1773522900",
        "1773522900000",
        "1773522900000000",
        "1773522900000000000",
        "1.7735229e9"
      })
  void usualSpellingsAreRecognised(String cell) {
    assertThat(read(cell, ReadOptions.builder()))
        .containsExactly("1 2 " + at("2026-03-14T21:15:00Z"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"2026-02-30", "2026-03-14 25:00", "13/13/2026", "21:15", "2026-03-14 21:15 XYZ"})
  void impossibleOnesAreMalformed(String cell) {
    assertThat(read(cell, ReadOptions.builder())).containsExactly("malformed line 2");
  }

  @ParameterizedTest
  @CsvSource({
    "day-first, 04/03/2026 12:00 AM, 2026-03-04T00:00:00Z",
    "MM/dd/yyyy HH:mm, 04/03/2026 12:30, 2026-04-03T12:30:00Z",
    "%d/%m/%Y %H:%M:%S, 04/03/2026 12:30:05, 2026-03-04T12:30:05Z",
    "day-first, 04.03.26, 2026-03-04T00:00:00Z",
    "yy-MM-dd, 26-03-04, 2026-03-04T00:00:00Z",
    "%Y%m%d, 20260304, 2026-03-04T00:00:00Z",
    "ms, 1500, 1970-01-01T00:00:01.5Z",
    "excel, 46085.5, 2026-03-04T12:00:00Z"
  })
  void aFormatSettlesThem(String format, String cell, String instant) {
    assertThat(read(cell, ReadOptions.builder().timeFormat(format)))
        .containsExactly("1 2 " + at(instant));
  }

  @Test
  void aFormatThatIsNoDateIsRefused() {
    for (String format : List.of("YYYY-MM-DD", "HH:mm", "iso-ish", "%Q"))
      assertThatThrownBy(() -> ReadOptions.builder().timeFormat(format).build())
          .isInstanceOf(InputException.class)
          .hasMessageContaining("`time-format");
  }

  @Test
  void anHourIsNotTakenForAYear() {
    assertThat(RowsAsText.of("y ~ t").file("t,y\nMar 14 10:20:30,1\n1,2\n"))
        .containsExactly("malformed line 2", "1 2");
  }

  @Test
  void theZoneAppliesOnlyWithoutAnOffset() {
    ReadOptions.Builder paris = ReadOptions.builder().zone(ZoneId.of("Europe/Paris"));
    assertThat(read("2026-07-01 12:00", paris))
        .containsExactly("1 2 " + at("2026-07-01T10:00:00Z"));
    assertThat(read("2026-01-01 12:00", paris))
        .containsExactly("1 2 " + at("2026-01-01T11:00:00Z"));
    assertThat(read("2026-07-01T12:00Z", paris))
        .containsExactly("1 2 " + at("2026-07-01T12:00:00Z"));
  }

  @Test
  void aRowFarDownSettlesDayAgainstMonth() {
    String text = "t,y\n" + "03/04/1970,1\n".repeat(60_000) + "03/13/1970,2\n";
    RowsAsText reading = RowsAsText.of("y ~ t");
    List<String> rows = reading.file(text);
    assertThat(rows).hasSize(60_001).startsWith(62 * 86_400 + " 1");
    assertThat(reading.pipe(text.getBytes(UTF_8), 1 << 16)).isEqualTo(rows);
    assertThat(reading.body(text.getBytes(UTF_8), 1 << 13)).isEqualTo(rows);
  }

  @Test
  void unsettledDatesAreRefusedOnlyWhereTheyAreNeeded() {
    String text = "t,x,y\n01/02/2026,1,2\n02/02/2026,2,3\n";
    assertThat(RowsAsText.line().everyWay(text)).containsExactly("1 2", "2 3");
    assertThatThrownBy(() -> RowsAsText.of("y ~ elapsed").file(text))
        .hasMessageContainingAll("01/02/2026", "day-first", "month-first");
  }

  @Test
  void aDateAndATimeOfDayMakeOneTime() {
    String text = "Date;Time;x;y\n14/03/2026;21.15.00;1;2\n";
    String row = "1 2 " + at("2026-03-14T21:15:00Z");
    assertThat(new RowsAsText("y ~ x", ReadOptions.builder().time("date,time")).everyWay(text))
        .containsExactly(row);
    assertThat(RowsAsText.of("y ~ x + elapsed").file(text)).containsExactly(row);
  }

  @Test
  void aFileNeedsExactlyOneTimestampColumnToDoWithoutTheOption() {
    RowsAsText reading = RowsAsText.of("y ~ elapsed");
    assertThatThrownBy(() -> reading.file("x,y\n1,2\n")).hasMessageContaining("`time`");
    assertThatThrownBy(() -> reading.file("from,to,y\n2026-01-01,2026-01-02,2\n"))
        .hasMessageContaining("from, to");
    long before = System.currentTimeMillis();
    String arrived = reading.pipe("x,y\n1,2\n".getBytes(UTF_8), 99).get(0);
    assertThat(Double.parseDouble(arrived.substring("2 @".length())))
        .isBetween(before / 1e3, System.currentTimeMillis() / 1e3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      26:04:22         |       | 93862
      -0:00:01.5       |       | -1.5
      1 day, 2:04:22   |       | 93862
      0 days 00:00:02  |       | 2
      9:15:00 PM       |       | 76500
      12:30 am         |       | 1800
      04:22,5          |       | 262.5
      12:30            | h:mm  | 45000
      12:30            | mm:ss | 750
      """)
  void aDurationCountsSeconds(String cell, String format, String seconds) {
    ReadOptions.Builder options = ReadOptions.builder().timeFormat(format).time("t");
    assertThat(new RowsAsText("y ~ t", options).everyWay("t\ty\n" + cell + "\t2\n"))
        .containsExactly(seconds + " 2 @" + seconds);
  }

  @Test
  void aFileIsTimedByItsOnlyColumnOfDurations() {
    assertThat(RowsAsText.of("y ~ elapsed").file("t,y\n0:00:10,1\n25:00:00,2\n"))
        .containsExactly("1 @10", "2 @90000");
  }

  @Test
  void aDateMayStandInThreeToSixColumns() {
    String text =
        "#YY MM DD hh mm ss y\n#yr mo dy hr mn s C\n26 03 14 21 15 0.5 2\n26 14 3 0 0 0 2\n";
    assertThat(
            new RowsAsText("y ~ ss", ReadOptions.builder().time("YY,MM,DD,hh,mm,ss"))
                .everyWay(text))
        .containsExactly("0.5 2 " + at("2026-03-14T21:15:00.5Z"), "malformed line 4");
    assertThat(new RowsAsText("y ~ ss", ReadOptions.builder().time("YY,MM,DD")).file(text))
        .startsWith("0.5 2 " + at("2026-03-14T00:00:00Z"));
  }

  @Test
  void anAbbreviationOfSeveralZonesNeedsTheZone() {
    assertThatThrownBy(() -> read("2026-03-14 21:15 IST", ReadOptions.builder()))
        .hasMessageContainingAll("IST", "`zone");
    assertThat(read("2026-03-14 21:15 IST", ReadOptions.builder().zone(ZoneId.of("Asia/Kolkata"))))
        .containsExactly("1 2 " + at("2026-03-14T15:45:00Z"));
    assertThat(read("2026-07-14 21:15 BST", ReadOptions.builder().zone(ZoneId.of("Europe/London"))))
        .containsExactly("1 2 " + at("2026-07-14T20:15:00Z"));
  }
}
