package io.fluxfit.write;

import io.fluxfit.fit.Derived;
import io.fluxfit.fit.Reach;
import io.fluxfit.fit.Result;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What was asked of a fit besides its parameters, in a phrase for each. */
public final class AnswerText {
  private AnswerText() {}

  /** Its reach, and then its derived values. */
  public static List<String> phrases(Result result, ZoneId zone) {
    List<String> phrases = new ArrayList<>();
    String reach = reach(result, zone);
    if (reach != null) phrases.add(reach);
    result.derived().forEach((name, value) -> phrases.add(name + " = " + derived(value)));
    return phrases;
  }

  /**
   * Such as {@code reaches 250 in 12 days (9 to 17), on 2026-03-14}; null if there is no telling.
   */
  static @Nullable String reach(Result result, ZoneId zone) {
    Reach reach = result.reach();
    if (reach == null || Double.isNaN(reach.latest())) return null;
    ReachText text = new ReachText(reach, result.model());
    String value = Display.number(reach.value(), Display.ALL_DIGITS);
    if (Double.isNaN(reach.at())) return "does not cross " + value + ": it " + text.when();
    String date = text.date(zone);
    return (reach.at() < reach.latest() ? "reached " + value + ", " : "reaches " + value + " ")
        + text.when()
        + (date.isEmpty() ? "" : ", on " + date);
  }

  /** Such as {@code in 12 days (9 to 17)}, for a table; null if no reach was asked for. */
  public static @Nullable String when(Result result) {
    Reach reach = result.reach();
    return reach == null ? null : new ReachText(reach, result.model()).when();
  }

  private static String derived(Derived derived) {
    String value = Display.measured(derived.value(), derived.stderr());
    if (Double.isNaN(derived.low())) return value;
    return value + " (" + Display.interval(derived.low(), derived.high(), derived.stderr()) + ")";
  }
}
