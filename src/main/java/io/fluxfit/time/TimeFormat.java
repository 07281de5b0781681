package io.fluxfit.time;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What the user has said about timestamps: an order, a unit for numbers, or a pattern. */
public final class TimeFormat {
  /** Which of day and month comes first in a date such as 03/04/2026. */
  public enum DateOrder {
    UNKNOWN,
    DAY_FIRST,
    MONTH_FIRST
  }

  private static final String USUAL_CLOCK =
      "(('T'| )(H+|h+)[:.]mm([:.]ss([.,]S+)?)?( ?a)?( ?[XZx]+)?)?";

  public final DateOrder order;

  /** How many of a numeric time's units make a second; 0 if its size is to tell. */
  public final double unitsPerSecond;

  /** Whether a numeric time counts days from 1899-12-30, as in spreadsheets. */
  public final boolean serialDays;

  /** How many seconds the last part of a duration such as 12:30 counts; 0 if that is not said. */
  public final int shortClockUnit;

  private final @Nullable DateTimeFormatter pattern;

  public TimeFormat(@Nullable String text) {
    String word = text == null ? "" : text.toLowerCase(Locale.ROOT);
    unitsPerSecond =
        switch (word) {
          case "s" -> 1;
          case "ms" -> 1e3;
          case "us" -> 1e6;
          case "ns" -> 1e9;
          default -> 0;
        };
    serialDays = word.equals("excel");
    shortClockUnit = word.equals("h:mm") ? 60 : word.equals("mm:ss") ? 1 : 0;
    if (text == null || serialDays || unitsPerSecond > 0 || shortClockUnit > 0) {
      order = DateOrder.UNKNOWN;
      pattern = null;
      return;
    }
    String letters = text.contains("%") ? fromStrftime(text) : text;
    // The usual patterns say no more than the order, and are read much faster without them.
    if (word.equals("day-first") || letters.matches("d+[-/.]MM?[-/.][yu]+" + USUAL_CLOCK)) {
      order = DateOrder.DAY_FIRST;
    } else if (word.equals("month-first")
        || letters.matches("MM?[-/.]d+[-/.][yu]+" + USUAL_CLOCK)) {
      order = DateOrder.MONTH_FIRST;
    } else {
      order = DateOrder.UNKNOWN;
    }
    boolean usual =
        order != DateOrder.UNKNOWN || letters.matches("[yu]{4}[-/.]MM?[-/.]d+" + USUAL_CLOCK);
    pattern = usual ? null : compile(letters, text);
  }

  private static DateTimeFormatter compile(String letters, String text) {
    try {
      DateTimeFormatterBuilder builder =
          new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(letters);
      DateTimeFormatter pattern =
          builder
              .parseDefaulting(ChronoField.ERA, 1)
              .toFormatter(Locale.ENGLISH)
              .withResolverStyle(ResolverStyle.STRICT);
      // A pattern that cannot read what it writes, such as one with YYYY or no day, is a mistake.
      ZonedDateTime sample = ZonedDateTime.of(2026, 3, 4, 15, 6, 7, 0, ZoneId.of("UTC"));
      TemporalAccessor back = pattern.parse(pattern.format(sample));
      boolean lostClock =
          back.query(TemporalQueries.localTime()) == null
              && back.isSupported(ChronoField.MINUTE_OF_HOUR);
      if (back.query(TemporalQueries.localDate()) != null && !lostClock) return pattern;
    } catch (IllegalArgumentException | DateTimeException unreadable) {
      throw refusal(text);
    }
    throw refusal(text);
  }

  private static IllegalArgumentException refusal(String text) {
    return new IllegalArgumentException(
        "`time-format` '"
            + text
            + "' does not describe a date; use day-first, month-first, s, ms, us, ns, excel, h:mm,"
            + " mm:ss, or a pattern such as 'dd/MM/yyyy HH:mm:ss' or '%d/%m/%Y %H:%M:%S'");
  }

  private static String fromStrftime(String text) {
    StringBuilder letters = new StringBuilder();
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c != '%' || at + 1 == text.length()) {
        letters.append(Character.isLetter(c) ? "'" + c + "'" : String.valueOf(c));
        continue;
      }
      letters.append(
          switch (text.charAt(++at)) {
            case 'Y' -> "yyyy";
            case 'y' -> "yy";
            case 'm' -> "MM";
            case 'b' -> "MMM";
            case 'B' -> "MMMM";
            case 'd' -> "dd";
            case 'e' -> "d";
            case 'j' -> "DDD";
            case 'a' -> "EEE";
            case 'A' -> "EEEE";
            case 'H' -> "HH";
            case 'I' -> "hh";
            case 'M' -> "mm";
            case 'S' -> "ss";
            case 'f' -> "SSSSSS";
            case 'p' -> "a";
            case 'z' -> "XX";
            case 'Z' -> "z";
            case 'F' -> "yyyy-MM-dd";
            case 'T' -> "HH:mm:ss";
            default -> throw refusal(text);
          });
    }
    return letters.toString().replace("''", "");
  }

  public boolean hasPattern() {
    return pattern != null;
  }

  /** A zoned or a local date and time; null if there is no pattern or the text does not match. */
  public @Nullable Temporal byPattern(String text) {
    if (pattern == null) return null;
    try {
      TemporalAccessor parsed = pattern.parse(text);
      LocalTime clock = parsed.query(TemporalQueries.localTime());
      ZoneId own = parsed.query(TemporalQueries.zone());
      LocalDateTime time =
          LocalDate.from(parsed).atTime(clock == null ? LocalTime.MIDNIGHT : clock);
      return own == null ? time : time.atZone(own);
    } catch (DateTimeException mismatch) {
      return null;
    }
  }
}
