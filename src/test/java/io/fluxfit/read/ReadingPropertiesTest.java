package io.fluxfit.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.format.ReadOptions;
import io.fluxfit.read.text.TimestampParser;
import io.fluxfit.testing.RowsAsText;
import io.fluxfit.time.TimeFormat;
import io.fluxfit.time.TimeFormat.DateOrder;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;

class ReadingPropertiesTest {
  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  @Property(seed = "1", tries = 60)
  void everyNumberIsTheNearestDouble(@ForAll long seed) {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder("x,y\n");
    List<String> expected = new ArrayList<>();
    for (int row = 0; row < 300; row++) {
      long digits = random.nextLong() >> random.nextInt(64);
      String x = BigDecimal.valueOf(digits, random.nextInt(22)).toPlainString();
      String y = Double.toString(random.nextGaussian() * Math.pow(10, random.nextInt(40) - 20));
      if (row % 3 == 1) y = (digits >> random.nextInt(40)) + "E" + random.nextInt(-25, 25);
      // Halfway between two doubles, or next to that.
      if (row % 3 == 0) y = random.nextLong(1L << 52, 1L << 53) + pick(random, ".5", ".49", ".51");
      text.append(x).append(',').append(y).append('\n');
      expected.add(
          RowsAsText.plain(Double.parseDouble(x)) + " " + RowsAsText.plain(Double.parseDouble(y)));
    }
    assertThat(RowsAsText.line().file(text.toString())).isEqualTo(expected);
  }

  @Property(seed = "2", tries = 100)
  void anyTextSurvivesQuoting(
      @ForAll @Size(min = 1, max = 8)
          List<
                  @Chars({'a', '"', ',', ';', '\n', '\r', ' ', '#', '1', '\u00e9'})
                  @StringLength(max = 8) String>
              notes,
      @ForAll long seed) {
    Random random = new Random(seed);
    String separator = pick(random, ",", ";", "\t", " ");
    String end = pick(random, "\n", "\r\n");
    StringBuilder text = new StringBuilder(String.join(separator, "k", "x", "y")).append(end);
    List<String> expected = new ArrayList<>();
    for (String note : notes) {
      String quoted = '"' + note.replace("\"", "\"\"") + '"';
      text.append(String.join(separator, quoted, "1", "2.5")).append(end);
      expected.add("[" + (note.isBlank() ? null : note.strip()) + "] 1 2.5");
    }
    assertThat(new RowsAsText("y ~ x", ReadOptions.builder().key("k")).everyWay(text.toString()))
        .isEqualTo(expected);
  }

  @Property(seed = "3", tries = 200)
  void howBytesArriveNeverChangesTheRows(@ForAll long seed) {
    Random random = new Random(seed);
    StringBuilder text =
        new StringBuilder(
            pick(
                random,
                "k,x,y\na,1,2.5\n",
                "k x y\na 1 2.5\n",
                "{\"x\":1,\"y\":2}\n",
                "m x=1,y=2\n"));
    for (int part = 0; part < 40; part++) {
      text.append(
          pick(
              random,
              "1",
              "2.5",
              "-",
              ",",
              ",",
              "\"",
              "\n",
              "\n",
              "\r\n",
              " ",
              "\t",
              "#",
              "a,1,2",
              "a 1 2",
              "{",
              "}",
              "[",
              "]",
              "\"x\":",
              "\\",
              "w ",
              "y=",
              "{\"x\":1,\"y\":2}"));
    }
    assertThat(RowsAsText.line().everyWay(text.toString())).isNotEmpty();
  }

  /** A long file takes the fast way through its rows, and a slow pipe the careful one. */
  @Property(seed = "5", tries = 100)
  void theFastWayAgreesWithTheCarefulOne(@ForAll long seed) {
    Random random = new Random(seed);
    String separator = pick(random, ",", ";", "\t", " ");
    String[] header = pick(random, "k x y n", "n k y x", "x n y k").split(" ", -1);
    StringBuilder text = new StringBuilder(String.join(separator, header)).append('\n');
    String ordinary = separator.equals(";") ? "2,5" : "2.5";
    text.append(((ordinary + separator).repeat(3) + ordinary + '\n').repeat(3));
    while (text.length() < 6000) {
      for (int field = 0; field < header.length; field++) {
        String odd =
            pick(
                random,
                "",
                "-",
                ".",
                "-.5",
                "7.",
                "1e3",
                " 4",
                "4 ",
                "\"3\"",
                "\" 3 \"",
                "NA",
                "X2",
                "y",
                "\"a\"\"b\"",
                "\"",
                "# c",
                "#",
                "Total",
                "12345678901234567.5",
                "1\t2",
                "\r",
                "2026-03-04",
                "\u00e9",
                "\ufeff1",
                "-200");
        text.append(random.nextInt(6) == 0 ? odd : ordinary);
        text.append(field < header.length - 1 ? separator : pick(random, "\n", "\r\n"));
      }
    }
    ReadOptions.Builder options = ReadOptions.builder().key(random.nextBoolean() ? "k" : null);
    if (random.nextBoolean()) options.missing(List.of("-200")).where("n != 'NA'");
    RowsAsText reading = new RowsAsText("y ~ x", options);
    assertThat(reading.file(text.toString()))
        .isEqualTo(reading.pipe(text.toString().getBytes(UTF_8), 30));
  }

  @Property(seed = "9", tries = 60)
  void soItDoesWithTimesWeightsAndGaps(@ForAll long seed) {
    Random random = new Random(seed);
    DateTimeFormatter spelling =
        DateTimeFormatter.ofPattern(
            pick(random, "yyyy-MM-dd HH:mm:ss", "M/d/yyyy h:mm:ss a", "dd.MM.yyyy HH:mm"),
            Locale.US);
    // The clocks go back on the 25th.
    ZonedDateTime time = ZonedDateTime.parse("2026-10-22T20:00+02:00[Europe/Berlin]");
    StringBuilder text = new StringBuilder("at,x,y,w\n");
    for (int row = 0; row < 400; row++) {
      time = time.plusMinutes(random.nextInt(1, 40));
      text.append(row > 9 && random.nextInt(40) == 0 ? "" : spelling.format(time));
      for (int field = 0; field < 3; field++) {
        boolean odd = row > 9 && random.nextInt(15) == 0;
        text.append(',').append(odd ? pick(random, "", "NA", "-200", "0", "oops") : 1 + row % 7);
      }
      text.append('\n');
    }
    ReadOptions.Builder options =
        ReadOptions.builder().time("at").zone(time.getZone()).weight(pick(random, "w", "1/y"));
    if (random.nextBoolean()) options.missing(List.of("-200"));
    if (random.nextBoolean()) options.where("w > 2");
    RowsAsText reading = new RowsAsText(pick(random, "y ~ x", "y ~ at"), options);
    assertThat(reading.file(text.toString()))
        .isEqualTo(reading.pipe(text.toString().getBytes(UTF_8), 30));
  }

  @Property(seed = "8", tries = 10)
  void longWholeNumbersAreReadWhereTheDecimalMarkIsAlsoTheSeparator(@ForAll long seed) {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder("x,y\n");
    List<String> expected = new ArrayList<>();
    for (int row = 0; row < 300; row++) {
      long x = random.nextLong();
      text.append(x).append(",\"2,5\"\n");
      expected.add(RowsAsText.plain((double) x) + " 2.5");
    }
    ReadOptions.Builder options = ReadOptions.builder().decimal(ReadOptions.Decimal.COMMA);
    assertThat(new RowsAsText("y ~ x", options).file(text.toString())).isEqualTo(expected);
  }

  /** Objects of one shape are compared with the first, and not parsed. */
  @Property(seed = "6", tries = 120)
  void soItDoesInJson(@ForAll long seed) {
    Random random = new Random(seed);
    String shape =
        pick(
            random,
            "{'k':%s,'x':%s,'y':%s,'n':%s}\n",
            "{ 'n': %s, 'y': %s, 'k': %s, 'x': %s }\r\n",
            "{\n  'y': %s,\n  'tags': {'l': [%s]},\n  'k': %s,\n  'x': %s\n},\n",
            "{'x':%s,'y':%s,'x':%s,'k':%s},",
            "{'a rather long name':%s,'x':%s,'y':%s,'n':%s}\n\n");
    String[] odd =
        ("null|true|false|nul|-0|0|-0.0|01|1.|.5|-|+1|1e3|-2.5E-2|1e|1e999|NaN|12345678901234567.5"
                + "|''|' 3 '|'2,5'|'NA'|'-200'|-200|'\u00e9'|'\u20ac'|'a\\'b'|'a\tb'|'}'|'|[1]|{}|1 "
                + "|'2026-03-04T05:06:07Z'|'2026-03-04T05:06:08.5Z'|'2026-03-05T00:00:00Z'")
            .split("\\|", -1);
    StringBuilder text = new StringBuilder("{'k':1,'x':1,'y':2,'n':3}\n");
    while (text.length() < 8000) {
      Object[] values = new Object[4];
      Arrays.setAll(values, i -> random.nextInt(12) == 0 ? pick(random, odd) : "2.5");
      text.append(text.length() < 1000 ? shape.replace("%s", "1") : shape.formatted(values));
    }
    ReadOptions.Builder options = ReadOptions.builder().key(random.nextBoolean() ? "k" : null);
    if (random.nextInt(3) == 0) options.missing(List.of("-200")).where("n != 'NA'");
    RowsAsText reading = new RowsAsText("y ~ x", options);
    String json = text.toString().replace('\'', '"');
    assertThat(reading.file(json)).isEqualTo(reading.pipe(json.getBytes(UTF_8), 30));
  }

  /** A timestamp of the same day as the one before is read from its time of day alone. */
  @Property(seed = "7", tries = 40)
  void aLogsTimesAreThoseOfJavaTime(@ForAll long seed) {
    Random random = new Random(seed);
    ZoneOffset offset = ZoneOffset.ofHours(random.nextInt(-1, 3));
    Instant time = Instant.ofEpochSecond(random.nextInt(2_000_000_000));
    StringBuilder text = new StringBuilder("at,y\n");
    List<String> expected = new ArrayList<>();
    for (int row = 0; row < 300; row++) {
      time = time.plusMillis(250L * random.nextInt(4000));
      String seconds = RowsAsText.plain(time.toEpochMilli() / 1e3);
      text.append(DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.atOffset(offset)));
      text.append(row % 50 == 49 ? ",\n" : ",2\n");
      expected.add(seconds + (row % 50 == 49 ? " ? @" : " 2 @") + seconds);
    }
    assertThat(new RowsAsText("y ~ at", ReadOptions.builder().time("at")).file(text.toString()))
        .isEqualTo(expected);
  }

  @Property(seed = "4", tries = 500)
  void timestampsAgreeWithJavaTime(
      @ForAll @LongRange(min = 0, max = 3_000_000_000L) long second, @ForAll long seed) {
    Random random = new Random(seed);
    ZoneId zone =
        ZoneId.of(pick(random, "UTC", "Europe/Berlin", "America/New_York", "Asia/Kathmandu"));
    ZonedDateTime time = Instant.ofEpochSecond(second).atZone(zone).withEarlierOffsetAtOverlap();
    String pattern =
        pick(
            random,
            "yyyy-MM-dd'T'HH:mm:ssXXX",
            "d/M/yyyy h:mm:ss a",
            "dd MMM yy HH:mm:ss",
            "yyyyMMdd'T'HHmmss");
    byte[] text = DateTimeFormatter.ofPattern(pattern, Locale.US).format(time).getBytes(UTF_8);
    assertThat(
            new TimestampParser(new TimeFormat(null), zone)
                .read(text, 0, text.length, DateOrder.DAY_FIRST))
        .isEqualTo((double) time.toEpochSecond());
  }
}
