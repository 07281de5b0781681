package io.fluxfit.memory;

import io.fluxfit.linalg.CenteredQr;
import io.fluxfit.loss.LossSums;
import io.fluxfit.state.schema.Doubles;
import io.fluxfit.state.schema.LossSumsRecord;
import io.fluxfit.state.schema.SummaryRecord;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * All that a fit needs to know of some rows, linearised at one anchor, in constant space. Summaries
 * merge, and are never subtracted.
 */
public final class Summary {
  private final Problem problem;

  /** The rows of [Jacobian | residual]. */
  public final CenteredQr system;

  /** The left side, for R²; null where the system's target is the left side itself. */
  public final @Nullable CenteredQr observed;

  /** Zero for a squared loss, whose sum the system holds. */
  LossSums sums = LossSums.ZERO;

  /** The lowest and highest value of each input. */
  public final double[] extremes;

  long count;

  /** The sum of the rows' decay weights, and of their squares. */
  double mass;

  double massSquares;

  /** The moment that the decay weights refer to. */
  double clock = Double.NEGATIVE_INFINITY;

  Summary(Problem problem, boolean withObserved) {
    this(problem, withObserved, true, problem.inputs.length);
  }

  private Summary(Problem problem, boolean withObserved, boolean withDeviations, int inputs) {
    this.problem = problem;
    system = new CenteredQr(problem.layout.width(), withDeviations);
    observed = withObserved ? new CenteredQr(1) : null;
    extremes = new double[2 * inputs];
    clearExtremes();
  }

  /** One for {@link Blocks}, which need no more than the system and the sums. */
  static Summary ofBlock(Problem problem) {
    return new Summary(problem, false, !problem.isWide(), 0);
  }

  /** Forgets every row, and returns itself. */
  Summary clear() {
    system.clear();
    if (observed != null) observed.clear();
    sums = LossSums.ZERO;
    clearExtremes();
    count = 0;
    mass = 0;
    massSquares = 0;
    clock = Double.NEGATIVE_INFINITY;
    return this;
  }

  private void clearExtremes() {
    for (int i = 0; i < extremes.length; i++) {
      extremes[i] = i % 2 == 0 ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
    }
  }

  public LossSums sums() {
    return sums;
  }

  public double mass() {
    return mass;
  }

  public double massSquares() {
    return massSquares;
  }

  public Summary copy() {
    return new Summary(problem, observed != null).set(this);
  }

  Summary set(Summary other) {
    system.set(other.system);
    if (observed != null && other.observed != null) observed.set(other.observed);
    sums = other.sums;
    System.arraycopy(other.extremes, 0, extremes, 0, extremes.length);
    count = other.count;
    mass = other.mass;
    massSquares = other.massSquares;
    clock = other.clock;
    return this;
  }

  /** Lets the rows fade up to this moment, if it is a later one. */
  void advance(double now) {
    if (!problem.forgetting.fades() || now <= clock) return;
    double factor = problem.forgetting.decay(now - clock);
    clock = now;
    weigh(factor);
  }

  private void weigh(double factor) {
    system.fade(factor);
    if (observed != null) observed.fade(factor);
    if (!problem.loss.isSquared()) sums = LossSums.ZERO.plus(sums, factor);
    mass *= factor;
    massSquares *= factor * factor;
  }

  void add(Summary other, CenteredQr.Scratch scratch) {
    if (other.count == 0) return;
    advance(other.clock);
    double factor = problem.forgetting.decay(clock - other.clock);
    system.add(other.system, factor, scratch);
    if (observed != null && other.observed != null) observed.add(other.observed, factor, scratch);
    if (!problem.loss.isSquared()) sums = sums.plus(other.sums, factor);
    for (int i = 0; i < extremes.length; i += 2) {
      extremes[i] = Math.min(extremes[i], other.extremes[i]);
      extremes[i + 1] = Math.max(extremes[i + 1], other.extremes[i + 1]);
    }
    count += other.count;
    mass += factor * other.mass;
    massSquares += factor * factor * other.massSquares;
  }

  public void widen(Rows rows) {
    for (int i = 0; i < extremes.length / 2; i++) {
      double[] column = rows.values[problem.inputs[i]];
      double low = extremes[2 * i];
      double high = extremes[2 * i + 1];
      for (int row = 0; row < rows.size; row++) {
        if (column[row] < low) low = column[row];
        if (column[row] > high) high = column[row];
      }
      extremes[2 * i] = low;
      extremes[2 * i + 1] = high;
    }
  }

  /**
   * A copy for another anchor, as far as the linearisation foresees it. For rows no longer kept.
   */
  Summary moved(double[] from, double[] to) {
    Summary moved = copy();
    if (Arrays.equals(from, to)) return moved;
    moved.moveTarget(from, to);
    if (!problem.loss.isSquared()) {
      double rise = moved.system.targetSquares() - system.targetSquares();
      moved.sums = moved.sums.plus(new LossSums(1, 1, 1, 0, 0, 0), rise);
    }
    return moved;
  }

  /** Makes the system's residuals those at other parameters, as far as it foresees them. */
  void moveTarget(double[] from, double[] to) {
    Layout layout = problem.layout;
    system.subtractFromTarget(layout.levelChange(from, to), layout.slopeChanges(from, to));
  }

  /** The sum of the loss at its anchor. */
  double sum() {
    return problem.loss.isSquared() ? system.targetSquares() : sums.value();
  }

  /**
   * Scales this summary of a sample up to the rows that it was drawn from, and returns it.
   *
   * @param sum what {@link #sum} is known to be for those rows
   */
  Summary standingFor(Summary whole, double sum) {
    weigh(mass > 0 ? whole.mass / mass : 0);
    double missing = sum - sum();
    if (problem.loss.isSquared()) {
      system.addToResidual(missing);
    } else if (sum > 0) {
      sums = sums.plus(new LossSums(1, 1, 0, 0, 0, 0), missing);
    }
    System.arraycopy(whole.extremes, 0, extremes, 0, extremes.length);
    count = whole.count;
    massSquares = whole.massSquares;
    return this;
  }

  public double meanWeight() {
    return (observed == null ? system : observed).weight() / mass;
  }

  public double effectiveCount() {
    return massSquares > 0 ? mass * mass / massSquares : 0;
  }

  /** The weighted sum of the squared deviations of the left side from its mean. */
  public double totalSquares() {
    CenteredQr source = observed == null ? system : observed;
    return source.deviations.squares(source.width() - 1, 0);
  }

  /** The sum of squares that is left when the formula explains nothing: its intercept, or zero. */
  public double flatSquares() {
    return problem.layout.lead == 1
        ? totalSquares()
        : (observed == null ? system : observed).targetSquares();
  }

  /** The numbers that {@link #pack} writes: only what a block needs under this problem. */
  int packedLength() {
    return 1
        + (problem.forgetting.fades() ? 2 : 0)
        + (problem.loss.hasCorner() ? 2 : 0)
        + system.packedLength();
  }

  void pack(double[] packed, int from) {
    int at = from;
    packed[at++] = mass;
    if (problem.forgetting.fades()) {
      packed[at++] = clock;
      packed[at++] = massSquares;
    }
    if (problem.loss.hasCorner()) {
      packed[at++] = sums.scoreSquares();
      packed[at++] = sums.weight();
    }
    system.pack(packed, at);
  }

  /** Becomes a packed block, and returns itself. */
  Summary unpack(double[] packed, int from) {
    int at = from;
    mass = packed[at++];
    count = (long) Math.ceil(mass);
    massSquares = mass;
    if (problem.forgetting.fades()) {
      clock = packed[at++];
      massSquares = packed[at++];
    }
    if (problem.loss.hasCorner()) {
      sums = new LossSums(0, 0, 0, packed[at], packed[at + 1], packed[at + 1]);
      at += 2;
    }
    system.unpack(packed, at);
    return this;
  }

  /** The mass of a packed block, faded to this one's clock. */
  double packedMass(double[] packed, int from) {
    return packed[from] * problem.forgetting.decay(clock - packed[from + 1]);
  }

  SummaryRecord save() {
    SummaryRecord.Builder saved = SummaryRecord.newBuilder().setSystem(system.save());
    if (observed != null) saved.setObserved(observed.save());
    if (!problem.loss.isSquared())
      saved.setSums(
          LossSumsRecord.newBuilder()
              .setValue(sums.value())
              .setSmooth(sums.smooth())
              .setSquares(sums.squares())
              .setScoreSquares(sums.scoreSquares())
              .setWeight(sums.weight())
              .setCurvature(sums.curvature()));
    return saved
        .setExtremes(Doubles.of(extremes))
        .setCount(count)
        .setMass(mass)
        .setMassSquares(massSquares)
        .setClock(clock)
        .build();
  }

  void restore(SummaryRecord saved) {
    system.restore(saved.getSystem());
    if (observed != null) observed.restore(saved.getObserved());
    LossSumsRecord loss = saved.getSums();
    if (saved.hasSums())
      sums =
          new LossSums(
              loss.getValue(),
              loss.getSmooth(),
              loss.getSquares(),
              loss.getScoreSquares(),
              loss.getWeight(),
              loss.getCurvature());
    Doubles.read(saved.getExtremes(), extremes);
    count = saved.getCount();
    mass = saved.getMass();
    massSquares = saved.getMassSquares();
    clock = saved.getClock();
  }
}
