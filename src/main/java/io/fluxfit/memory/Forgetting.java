package io.fluxfit.memory;

import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Span;
import io.fluxfit.state.schema.MemoryRecord;

/**
 * How old rows lose their say. Both lengths are in units of the clock, and infinite when not set.
 *
 * @param timed whether the clock is the rows' time in seconds, and not their count
 * @param auto whether each key picks its half-life, of which this is one
 * @param stopped whether the clock stands at zero: rows that have faded keep their weights, and new
 *     ones do not fade
 */
public record Forgetting(
    double window, double halfLife, boolean timed, boolean auto, boolean stopped) {
  private static final double NONE = Double.POSITIVE_INFINITY;

  /** Under it, a row's clock is the log2 of its weight. */
  public static final Forgetting STOPPED = new Forgetting(NONE, 1, false, false, true);

  public static Forgetting of(Settings settings) {
    Span halfLife = settings.find(Setting.HALF_LIFE);
    return of(settings, halfLife == null ? "none" : halfLife.toString());
  }

  /** With another half-life, as stored settings spell it: none, auto, rows, or seconds and an s. */
  public static Forgetting of(Settings settings, String halfLife) {
    Span window = settings.find(Setting.WINDOW);
    boolean auto = halfLife.equals("auto");
    return new Forgetting(
        window == null ? NONE : window.length(),
        auto || halfLife.equals("none") ? NONE : Double.parseDouble(halfLife.replace("s", "")),
        halfLife.endsWith("s") || (window != null && window.timed()),
        auto,
        false);
  }

  /** One of the half-lives that a key may pick. */
  public static Forgetting picked(double rows) {
    return new Forgetting(NONE, rows, false, true, false);
  }

  /** That of a saved memory, where this is that of its settings. */
  public Forgetting of(MemoryRecord saved) {
    if (saved.getStopped()) return new Forgetting(NONE, STOPPED.halfLife, false, auto, true);
    return saved.hasHalfLife() ? picked(saved.getHalfLife()) : this;
  }

  /** Says in a saved memory what its settings do not. */
  MemoryRecord.Builder label(MemoryRecord.Builder saved) {
    return (lags() ? saved.setHalfLife(halfLife) : saved.clearHalfLife()).setStopped(stopped);
  }

  public boolean windowed() {
    return window < NONE;
  }

  /** Whether rows have weights by their clocks. */
  public boolean fades() {
    return halfLife < NONE;
  }

  /** The half-life of a new row; infinite if it will not fade. */
  public double pace() {
    return stopped ? NONE : halfLife;
  }

  /** Whether old rows can lose their say in any way. */
  public boolean forgets() {
    return windowed() || pace() < NONE || auto;
  }

  public boolean countsRows() {
    return !timed && forgets();
  }

  /** Whether it was picked to follow a drift, which the fit is then behind. */
  public boolean lags() {
    return auto && pace() < NONE;
  }

  /** The most equal rows that its weights can amount to, whatever the window. */
  double mostRows() {
    return timed || stopped || !fades() ? NONE : (1 + decay(1)) / (1 - decay(1));
  }

  /** How much of the clock is in the window and within so many half-lives. */
  public double horizon(int halfLives) {
    return Math.min(window, halfLives * pace());
  }

  /** What is left of a weight after this much of the clock. */
  public double decay(double age) {
    return fades() && age != 0 ? Math.exp(-age / halfLife * Math.log(2)) : 1;
  }
}
