package io.fluxfit.state;

import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.memory.Forgetting;
import io.fluxfit.memory.Linearizer;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Repacing;
import io.fluxfit.state.schema.FitRecord;
import io.fluxfit.state.schema.IntakeRecord;
import io.fluxfit.state.schema.LearnerRecord;
import io.fluxfit.state.schema.MemoryRecord;
import java.util.Map;

/**
 * Makes a key's saved state that of a fit with another half-life. On the way from rows to time, the
 * memory waits on a stopped clock until its next row tells the time.
 */
public final class HalfLifeChange {
  private final Forgetting from;
  private final Forgetting to;

  /** From the half-life among these settings, as {@link Identity} spells them. */
  HalfLifeChange(Map<String, String> saved, Settings settings) {
    try {
      from = Forgetting.of(settings, saved.getOrDefault(Setting.HALF_LIFE.name(), "none"));
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("the saved state is damaged: its half-life is no span", e);
    }
    to = Forgetting.of(settings);
  }

  /**
   * A key's stored value, such that an engine can read it. Format 1 does not say what half-life it
   * was made under, and only its store's settings do.
   */
  public static byte[] readable(byte[] value, Map<String, String> stored, Settings settings) {
    if (!StateCodec.isFormat1(value)) return value;
    HalfLifeChange change = new HalfLifeChange(stored, settings);
    if (change.from.equals(change.to)) return value;
    Linearizer linearizer = new Linearizer(new Problem(settings));
    FitRecord fit = Format1.fit(value, settings, linearizer.under(change.from));
    return new StateCodec(settings, linearizer).write(change.apply(fit).toBuilder());
  }

  FitRecord apply(FitRecord saved) {
    if (from.equals(to)) return saved;
    double now = to.countsRows() ? saved.getObservations() - 1.0 : 0;
    FitRecord.Builder fit = saved.toBuilder().clearLearners().clearOtherLearners();
    for (LearnerRecord learner : saved.getLearnersList()) fit.addLearners(carry(learner, now));
    if (saved.getDetector().hasOwn())
      fit.getDetectorBuilder().setOwn(carry(saved.getDetector().getOwn(), now));
    MemoryRecord memory = saved.getLearners(0).getMemory();
    Forgetting own = from.of(memory);
    // Bins do not fade under a half-life that was picked, and would pass its drift for a shape.
    if (own.lags()) fit.clearBins();
    if (keepsClock(own)) {
      for (LearnerRecord learner : saved.getOtherLearnersList())
        fit.addOtherLearners(carry(learner, now));
      return fit.build();
    }
    // What judges rows goes by the old clock too, and must not bring back those that have faded.
    fit.setSample(Repacing.of(saved.getSample(), own, memory.getClock(), now));
    fit.clearOtherSample().clearBins();
    IntakeRecord.Builder intake = fit.getIntakeBuilder().clearClockGuard();
    if (intake.hasScreen() && (own.fades() || from.timed() != to.timed()))
      intake.getScreenBuilder().clearExtremes();
    return fit.build();
  }

  private boolean keepsClock(Forgetting own) {
    return to.windowed()
        || (own.fades() && !own.stopped() && to.fades() && own.timed() == to.timed());
  }

  private LearnerRecord carry(LearnerRecord saved, double now) {
    if (to.windowed()) return Repacing.inWindow(saved);
    Forgetting own = from.of(saved.getMemory());
    if (keepsClock(own)) return Repacing.of(saved, own, to, saved.getMemory().getClock());
    if (to.fades() && !to.timed()) return Repacing.of(saved, own, to, now);
    if (own.fades() || to.fades()) return Repacing.of(saved, own, Forgetting.STOPPED, 0);
    return saved.toBuilder().clearLadder().build();
  }
}
