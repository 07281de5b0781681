package io.fluxfit.rows;

import io.fluxfit.fit.Skip;
import io.fluxfit.read.cell.PartRule;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives each target the latest value of each input, if that is near enough in time. */
final class Join implements Pairing {
  /** An input is much faster than its target if so many of its readings go by between two. */
  private static final int MANY_READINGS = 4;

  private static final int SURE_TARGETS = 3;

  private final double age;
  private final WholeRows rows;
  private final Part part;
  private final Consumer<String> notices;

  /** The targets whose inputs were much faster, less the others. */
  private long outpaced;

  Join(double ageSeconds, WholeRows rows, Consumer<String> notices) {
    age = ageSeconds;
    this.rows = rows;
    this.notices = notices;
    part = rows.part;
  }

  @Override
  public HeldReadings open(@Nullable String key) {
    return new LatestValues(key);
  }

  @Override
  public void take(HeldReadings held, HeldReadings sharedHeld) {
    LatestValues own = (LatestValues) held;
    LatestValues shared = (LatestValues) sharedHeld;
    boolean endsRun = hold(own);
    if (part.has(part.target) && rows.wanted != Wanted.INPUTS) {
      pair(own, shared);
      return;
    }
    if (endsRun) rows.betweenRuns(own.key);
    int first = part.first();
    if (first < 0 || endsRun) return;
    boolean predicts = rows.wanted == Wanted.INPUTS || rows.wanted == Wanted.PAIRS_AND_INPUTS;
    if (predicts && (first < rows.inputs() || rows.inputs() == 0)) {
      gather(own, shared);
      if (rows.addForPrediction(own.key, part.time)) return;
    }
    if (rows.wanted == Wanted.TARGETS) return;
    if (rows.wanted != Wanted.INPUTS) {
      if (rows.lends && first < rows.inputs()) lend(own, shared);
      else own.markUncounted(first);
    } else if (first < rows.inputs()) {
      rows.unpaired(own.key, rows.lacking(), Double.NaN, null);
      rows.lend();
    }
  }

  /** Hands the part on at once, since the next target may look back to it. */
  private void lend(LatestValues own, LatestValues shared) {
    gather(own, shared);
    rows.skip(own.key, Skip.NO_TARGET, null);
    rows.lend();
  }

  @Override
  public void share(
      HeldReadings sharedHeld, Iterable<HeldReadings> keys, Consumer<HeldReadings> changed) {
    LatestValues shared = (LatestValues) sharedHeld;
    if (hold(shared)) for (HeldReadings own : keys) rows.betweenRuns(own.key);
    int before = rows.size();
    if (!part.has(part.target) || rows.wanted == Wanted.INPUTS) {
      int first = part.first();
      if (first < 0 || rows.wanted == Wanted.TARGETS) return;
      if (rows.lends && first < rows.inputs())
        for (HeldReadings own : keys) lend((LatestValues) own, shared);
      if (rows.size() == before && rows.wanted != Wanted.INPUTS) shared.markUncounted(first);
      return;
    }
    for (HeldReadings held : keys) {
      LatestValues own = (LatestValues) held;
      if (own.dormant || own.isEmpty()) continue;
      // A silent sensor gets no more rows, so that its fit turns stale.
      own.dormant = !pair(own, shared);
      changed.accept(own);
    }
    if (rows.size() == before) rows.skip(shared.key, Skip.UNPAIRED, "no key has a fresh input");
  }

  /** Holds what the part has beside a target, and returns whether it ends a run. */
  private boolean hold(LatestValues latest) {
    latest.suit(part);
    for (int quantity = 0; quantity < part.values.length; quantity++) {
      if (quantity == part.target || quantity == part.weight() || !part.has(quantity)) continue;
      if (latest.hold(part, quantity)) rows.skip(latest.key, Skip.NO_TARGET, null);
    }
    if (part.inRun == null) return false;
    boolean endsRun = !part.inRun && !Boolean.FALSE.equals(latest.inRun);
    latest.inRun = part.inRun;
    return endsRun;
  }

  /** Puts a row together, and returns whether some value was spent. */
  private boolean gather(LatestValues own, LatestValues shared) {
    boolean spent = false;
    for (int quantity = 0; quantity < part.values.length; quantity++) {
      LatestValues holder = own.has(quantity) ? own : shared;
      if (part.has(quantity)) {
        rows.values[quantity] = part.values[quantity];
      } else if (holder.isSpent(quantity, own.name())) {
        rows.values[quantity] = Double.NaN;
        spent = true;
      } else {
        rows.values[quantity] = holder.near(quantity, part, age);
      }
    }
    return spent;
  }

  /** Adds the target's row, and returns whether every input was at hand. */
  private boolean pair(LatestValues own, LatestValues shared) {
    own.suit(part);
    shared.suit(part);
    boolean spent = gather(own, shared);
    Boolean inRun = own.inRun != null ? own.inRun : shared.inRun;
    int lacking = rows.lacking();
    if (lacking >= 0) {
      rows.unpaired(own.key, lacking, Double.NaN, inRun);
      rows.lend();
      if (spent || part.undated) explainBacklog();
      return false;
    }
    rows.number(rows.add(own.key, part.time, inRun));
    for (int quantity = 0; quantity < part.values.length; quantity++) {
      if (PartRule.isGiven(rows.values[quantity]))
        (own.has(quantity) ? own : shared).serve(quantity, own.name());
    }
    comparePaces(own, shared);
    return true;
  }

  private void comparePaces(LatestValues own, LatestValues shared) {
    int passedOver = own.passedOver + shared.passedOver;
    own.passedOver = 0;
    shared.passedOver = 0;
    outpaced += passedOver >= MANY_READINGS * Math.max(1, rows.inputs()) ? 1 : -1;
    if (outpaced != SURE_TARGETS) return;
    notices.accept(
        "the inputs come much faster than the target, and only their latest readings are used; if the"
            + " target is a mean over some span, or the inputs are noisy, that flattens the slope:"
            + " use `average` with the target's interval in place of `join`");
  }

  private void explainBacklog() {
    notices.accept(
        "the messages of a backlog have no known age, so there an input serves only the next target"
            + " and other targets are counted as unpaired; `time` recovers them, where messages"
            + " carry their time");
  }

  @Override
  public void end(HeldReadings own, HeldReadings shared) {
    for (int left = ((LatestValues) own).takeUncounted(); left > 0; left--)
      rows.skip(own.key, Skip.NO_TARGET, null);
  }
}
