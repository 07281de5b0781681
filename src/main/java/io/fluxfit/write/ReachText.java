package io.fluxfit.write;

import io.fluxfit.fit.Reach;
import io.fluxfit.formula.Model;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** When a curve reaches a value, in words such as {@code in 12 days (9 to 17)}. */
final class ReachText {
  /**
   * A unit of waiting.
   *
   * @param pattern for a date that is a few of them away
   */
  private record WaitUnit(String name, double size, String pattern) {}

  private static final WaitUnit ROWS = new WaitUnit("rows", 1, "");
  private static final List<WaitUnit> UNITS =
      List.of(
          new WaitUnit("years", 365.25 * 86_400, "uuuu-MM-dd"),
          new WaitUnit("days", 86_400, "uuuu-MM-dd"),
          new WaitUnit("hours", 3_600, "uuuu-MM-dd HH:mm z"),
          new WaitUnit("minutes", 60, "uuuu-MM-dd HH:mm z"),
          new WaitUnit("seconds", 1, "uuuu-MM-dd HH:mm:ss z"));

  /** A clock that is within three years of 1970 counts from when it was switched on. */
  private static final double EARLIEST_DATE = 1e8;

  private static final double MANY = 1e5;

  private final Reach reach;
  private final String input;
  private final boolean counts;

  ReachText(Reach reach, Model model) {
    this.reach = reach;
    int place = model.rightSidePlaces()[0];
    input = model.variables().get(place);
    counts = place == model.builtIn(Model.ROW);
  }

  /** How far off it is, with its interval; or where it is, for an input that does not pass. */
  String when() {
    if (Double.isNaN(reach.latest())) return Display.UNKNOWN;
    if (!Double.isNaN(reach.at())) return reach.isTimed() || counts ? distance() : place();
    String stays = reach.above() ? "stays above" : "stays below";
    if (Double.isNaN(reach.low())) return stays;
    double soonest = reach.remaining(reach.low());
    if (soonest <= 0) return stays + ", but by less than its error";
    WaitUnit unit = unit(soonest);
    return stays
        + ", or crosses "
        + (reach.isTimed() || counts
            ? "in " + amount(soonest / unit.size, Double.NaN) + " " + unit.name
            : "at " + input + " = " + Display.number(reach.low(), 4))
        + " at the soonest";
  }

  /** The date, as exact as the wait calls for; empty if there is none. */
  String date(ZoneId zone) {
    Instant time = reach.time();
    if (time == null || reach.origin() + reach.latest() * reach.unitSeconds() < EARLIEST_DATE)
      return "";
    String pattern = unit(reach.remaining(reach.at())).pattern;
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT)
        .format(time.atZone(zone.normalized().getId().equals("Z") ? ZoneId.of("UTC") : zone));
  }

  private WaitUnit unit(double wait) {
    if (!reach.isTimed()) return ROWS;
    for (WaitUnit unit : UNITS) if (Math.abs(wait) >= 2 * unit.size) return unit;
    return UNITS.get(UNITS.size() - 1);
  }

  private String distance() {
    WaitUnit unit = unit(reach.remaining(reach.at()));
    double wait = reach.remaining(reach.at()) / unit.size;
    double low = reach.remaining(reach.low()) / unit.size;
    double high = reach.remaining(reach.high()) / unit.size;
    double margin = Math.min(wait - low, high - wait);
    String text = amount(Math.abs(wait), margin) + " " + unit.name;
    text = wait < 0 ? text + " ago" : "in " + text;
    if (Double.isNaN(margin)) return text;
    if (wait < 0)
      return text
          + " ("
          + (high > 0 ? "not yet" : amount(-high, margin))
          + " to "
          + amount(-low, margin)
          + ")";
    String late = Double.isInfinite(high) ? "never" : amount(high, margin);
    return text + " (" + (low < 0 ? "already" : amount(low, margin)) + " to " + late + ")";
  }

  /** Down to the first digit of the margin. */
  private static String amount(double amount, double margin) {
    if (amount >= MANY) return Display.number(amount, 3);
    int decimals =
        Double.isNaN(margin) ? (amount < 10 ? 1 : 0) : margin >= 1 ? 0 : margin >= 0.1 ? 1 : 2;
    return BigDecimal.valueOf(amount).setScale(decimals, RoundingMode.HALF_EVEN).toPlainString();
  }

  private String place() {
    double error = Math.min(reach.at() - reach.low(), reach.high() - reach.at()) / 2;
    String text = "at " + input + " = " + Display.measured(reach.at(), error);
    if (Double.isNaN(error)) return text;
    return text + " (" + Display.interval(reach.low(), reach.high(), error) + ")";
  }
}
