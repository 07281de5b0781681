package io.fluxfit.detect;

import io.fluxfit.fit.Status;
import io.fluxfit.formula.Evaluator;
import io.fluxfit.inference.Predictor;
import io.fluxfit.learn.AutoLearner;
import io.fluxfit.learn.Learner;
import io.fluxfit.linalg.QrFactor;
import io.fluxfit.memory.Forgetting;
import io.fluxfit.memory.Linearizer;
import io.fluxfit.memory.Memory;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Repacing;
import io.fluxfit.memory.Rows;
import io.fluxfit.solve.Residuals;
import io.fluxfit.solve.Workspace;
import io.fluxfit.state.schema.DetectorRecord;
import io.fluxfit.state.schema.Doubles;
import io.fluxfit.state.schema.LearnerRecord;
import java.util.BitSet;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Compares each row with what was expected of it, to find anomalies and changes.
 *
 * <p>It expects by a frozen copy of an {@code auto} fit, renewed at set row counts, so that rows
 * can be judged in blocks. After a change that is only reported, the key's own fit mixes old and
 * new, so the detector keeps a fit of its own over the rows since. It does so too once a spike is
 * large enough to bend the key's fit, and leaves anomalies out of it.
 */
public final class Detector {

  /** Until it has this many rows for each parameter, every error is corrected for leverage. */
  private static final double YOUNG_ROWS = 50;

  /** The reference is renewed when one part in so many of the rows is new. */
  private static final int RENEWAL_PARTS = 32;

  /** A spike bends the fit if its score is above this, and above this share of the rows. */
  private static final int BENDING_SCORE = 5;

  private static final double BENDING_SHARE = 0.02;

  public interface Listener {
    void anomaly(int row, double predicted, double actual, double score);
  }

  private final Workspace workspace;
  private final Problem problem;
  private final Predictor predictor;
  private final IntSupplier rowLimit;
  private CusumDetector cusum = new CusumDetector();
  private final ResolutionTracker resolution = new ResolutionTracker();
  private final double[] reference;
  private final double[] settled;
  private final QrFactor information;
  private @Nullable AutoLearner own;
  private boolean ready;
  private boolean young;

  /** The places of the latest scan's anomalies. */
  private @Nullable BitSet spikes;

  /** Rows until the reference is renewed. */
  int remaining;

  /** Keeps a fit of its own if {@code alone}. */
  public Detector(Workspace workspace, Predictor predictor, IntSupplier rowLimit, boolean alone) {
    this.workspace = workspace;
    this.problem = workspace.problem;
    this.predictor = predictor;
    this.rowLimit = rowLimit;
    reference = new double[problem.parameters];
    settled = problem.unknown();
    information = new QrFactor(problem.parameters + 1);
    own = alone ? new AutoLearner(workspace, rowLimit) : null;
  }

  public int remaining() {
    return remaining;
  }

  /** The fit that it keeps for itself, if any. */
  public @Nullable Learner ownFit() {
    return own;
  }

  /** Starts over from the first rows if spikes hid among them. */
  public void review(Learner shared, Rows first) {
    Learner source = own == null ? shared : own;
    source.refresh();
    Rows clean = EarlySpikes.removed(workspace, first, source.parameters);
    if (clean == null) return;
    own = new AutoLearner(shared.workspace, rowLimit);
    own.learn(clean);
    own.refresh();
    Residuals residuals = new Residuals(workspace.linearizer, clean, own.parameters);
    cusum = new CusumDetector();
    for (double error : residuals.values) cusum.add(error, residuals.rounding);
  }

  /** Renews the reference, from its own fit or else from the key's. */
  public void renew(Learner shared) {
    // Following the rows of a change while it is being weighed would hide it.
    if (own != null && (!ready || cusum.isQuiet())) own = atPaceOf(shared, own);
    Learner source = own == null ? shared : own;
    source.refresh();
    Memory memory = source.memory();
    ready =
        source.status() == Status.CONVERGED
            || source.status() == Status.UNDETERMINED
            || (ready && source.status() == Status.CONVERGING);
    remaining = 1;
    if (!ready || memory == null) return;
    System.arraycopy(source.parameters, 0, reference, 0, reference.length);
    if (cusum.isQuiet()) System.arraycopy(reference, 0, settled, 0, reference.length);
    information.set(workspace.quadratic(memory).triangle);
    double count = memory.summary().effectiveCount();
    young = count < YOUNG_ROWS * problem.parameters;
    remaining = (int) Math.max(1, Math.min(Rows.BLOCK, count / RENEWAL_PARTS));
  }

  /** Its own fit, under the half-life that the key's has come to have. */
  private AutoLearner atPaceOf(Learner shared, AutoLearner fit) {
    Forgetting from = fit.problem.forgetting;
    Forgetting to = shared.problem.forgetting;
    Memory memory = shared.memory();
    if (from.pace() == to.pace() || memory == null || memory.seen() == 0) return fit;
    boolean stops = Double.isInfinite(to.pace());
    return restored(
        Repacing.of(
            fit.save().build(), from, stops ? Forgetting.STOPPED : to, stops ? 0 : memory.clock()));
  }

  /** The parameters from before the rows that led to the latest change. */
  public double[] parametersBefore() {
    return Double.isNaN(settled[0]) ? reference : settled;
  }

  /** Judges rows up to the first that completes a change, and returns its place, or -1. */
  public int scan(Rows rows, Learner shared, Listener listener) {
    spikes = null;
    if (!ready) return -1;
    Evaluator sides = workspace.linearizer.sides(rows, reference);
    double[] actual = sides.output(Linearizer.LEFT);
    double[] predicted = sides.output(Linearizer.RIGHT);
    for (int i = 0; i < rows.size(); i++) {
      double root = rows.weights() == null ? 1 : Math.sqrt(rows.weights()[i]);
      double error = (actual[i] - predicted[i]) * root;
      if (young || cusum.isLarge(error)) {
        double leverage = predictor.at(rows.row(i), reference).leverage(information);
        error /= Math.sqrt(1 + root * root * leverage);
      }
      if (!Double.isFinite(error)) continue;
      if (cusum.isAnomaly(error)) {
        double score = Math.abs(error) / cusum.deviation();
        listener.anomaly(i, predicted[i], actual[i], score);
        if (spikes == null) spikes = new BitSet();
        spikes.set(i);
        if (own == null && bends(shared, score)) own = restored(shared.save().build());
      }
      if (cusum.add(error, resolution.finest(actual[i]) * root)) return i;
    }
    return -1;
  }

  private static boolean bends(Learner fit, double score) {
    Memory memory = fit.memory();
    return memory != null
        && score > BENDING_SCORE
        && score > BENDING_SHARE * memory.summary().effectiveCount();
  }

  public void learn(Rows rows) {
    remaining -= rows.size();
    if (own == null) return;
    int from = 0;
    for (int to = spikes == null ? -1 : spikes.nextSetBit(0);
        spikes != null && to >= 0 && to < rows.size();
        to = spikes.nextSetBit(from)) {
      if (to > from) own.learn(rows.slice(from, to));
      from = to + 1;
    }
    if (from < rows.size()) own.learn(rows.part(from, rows.size()));
  }

  /** Forgets the relationship. If the key's fit goes on, the detector needs its own. */
  public void restart(boolean alone) {
    own = alone ? new AutoLearner(workspace, rowLimit) : null;
    spikes = null;
    ready = false;
    remaining = 0;
  }

  public DetectorRecord save() {
    DetectorRecord.Builder saved = DetectorRecord.newBuilder();
    if (own != null) saved.setOwn(own.save());
    return saved
        .setCusum(cusum.save())
        .setResolution(resolution.save())
        .setReference(Doubles.of(reference))
        .setSettled(Doubles.of(settled))
        .setInformation(Doubles.of(information.packed()))
        .setReady(ready)
        .setYoung(young)
        .setRemaining(remaining)
        .build();
  }

  public void restore(DetectorRecord saved) {
    if (saved.hasOwn()) own = restored(saved.getOwn());
    cusum.restore(saved.getCusum());
    resolution.restore(saved.getResolution());
    Doubles.read(saved.getReference(), reference);
    Doubles.read(saved.getSettled(), settled);
    information.unpack(Doubles.read(saved.getInformation(), information.packedLength()));
    ready = saved.getReady();
    young = saved.getYoung();
    remaining = saved.getRemaining();
  }

  private AutoLearner restored(LearnerRecord saved) {
    return AutoLearner.restored(workspace, rowLimit, saved);
  }
}
