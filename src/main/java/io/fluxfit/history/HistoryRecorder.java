package io.fluxfit.history;

import io.fluxfit.fit.Status;
import io.fluxfit.formula.Evaluator;
import io.fluxfit.inference.Estimates;
import io.fluxfit.ingest.EventOrigin;
import io.fluxfit.learn.Learner;
import io.fluxfit.memory.Linearizer;
import io.fluxfit.memory.Rows;
import io.fluxfit.state.schema.ChronicleRecord;
import io.fluxfit.state.schema.FitRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;

/**
 * Records one key's history. It takes moments only between the blocks of rows that the fit learns
 * anyway, since to cut a block would change the last digits of the result.
 */
public final class HistoryRecorder implements KeyHistory {
  /** So many parameters are followed, the first in the formula. */
  public static final int PARAMETERS = 12;

  private static final int OVERHEAD = 220;

  /**
   * How long the open stretch must be for a moment, as a multiple of one in a full series of equal
   * ones: at any block, where the learner is up to date, and where it has many rows besides.
   */
  private static final double OVERDUE = 5;

  private static final double DUE = 3;
  private static final double DUE_IF_MANY = 0.75;

  /** A moment costs about as much as watching a dozen rows of a fleet. */
  private static final int MANY_ROWS = 48;

  private final IntSupplier limit;
  private final MomentSeries moments = new MomentSeries();
  private final List<Mark> marks = new ArrayList<>(0);

  /** The rows since the latest moment, and the last of them. */
  private ResidualStretch open = ResidualStretch.EMPTY;

  private long row;
  private double seconds = Double.NaN;
  private long run;
  private int restarts;
  private long freshAfter;
  private long marksLetGo;

  /** The anomalies among the rows that it is told of next. */
  private int anomalies;

  /** Holds as many moments as the limit says at the time, and half as many marks. */
  public HistoryRecorder(IntSupplier limit) {
    this.limit = limit;
  }

  @Override
  public void refreshed(Learner learner) {
    if (isDue(learner, open.rows() < MANY_ROWS ? DUE : DUE_IF_MANY)) record(learner);
  }

  @Override
  public void learning(Learner learner, Rows rows, EventOrigin first, EventOrigin last) {
    if (isDue(learner, OVERDUE)) record(learner);
    if (first.run() != run) mark(Mark.Cause.RUN, first, (double) first.run());
    run = first.run();
    open = open.plus(judged(learner, rows));
    anomalies = 0;
    // A row that waited is learned after rows that came later.
    if (last.row() < row) return;
    row = last.row();
    seconds = last.seconds();
  }

  private ResidualStretch judged(Learner learner, Rows rows) {
    if (learner.status() == Status.WARMING_UP)
      return new ResidualStretch(rows.size(), 0, 0, 0, anomalies);
    Evaluator sides = learner.workspace.linearizer.sides(rows, learner.parameters);
    return ResidualStretch.of(
        rows.size(), sides.output(Linearizer.LEFT), sides.output(Linearizer.RIGHT), anomalies);
  }

  /** With many parameters, a moment costs as much as learning a row for each. */
  private boolean isDue(Learner learner, double length) {
    return open.rows() > learner.parameters.length
        && moments.length(moments.list.size(), open.rows(), seconds) * limit.getAsInt() >= length;
  }

  private void record(Learner learner) {
    moments.add(now(learner));
    open = ResidualStretch.EMPTY;
    thin();
  }

  private FitMoment now(Learner learner) {
    Learner view = learner.view();
    int count = (int) Math.min(Integer.MAX_VALUE, view.count());
    return new FitMoment(
        row, seconds, restarts, view.status(), count, Estimates.of(view, PARAMETERS), open);
  }

  @Override
  public void mark(Mark.Cause cause, EventOrigin when, double value) {
    if (cause == Mark.Cause.ANOMALY) anomalies++;
    marks.add(new Mark(cause, when.row(), when.seconds(), value));
    thin();
  }

  @Override
  public void restarting(Learner learner, Mark.Cause cause) {
    if (open.rows() > 0) record(learner);
    restarts++;
    if (cause != Mark.Cause.CHANGE) beginAfresh(cause);
  }

  /** From here on the estimates are of something else, and no longer compared with the earlier. */
  private void beginAfresh(Mark.Cause cause) {
    if (cause != Mark.Cause.RUN && row > freshAfter)
      mark(cause, new EventOrigin(row, seconds, run), Double.NaN);
    freshAfter = row;
  }

  @Override
  public void thin() {
    int most = limit.getAsInt();
    moments.thinTo(most);
    while (marks.size() > most / 2) letGoOfAMark();
  }

  /** The oldest of the commonest kind, so that spikes do not crowd out the changes. */
  private void letGoOfAMark() {
    int[] counts = new int[Mark.Cause.values().length];
    int most = 0;
    for (Mark mark : marks) most = Math.max(most, ++counts[mark.cause().ordinal()]);
    int oldest = 0;
    while (counts[marks.get(oldest).cause().ordinal()] < most) oldest++;
    marks.remove(oldest);
    marksLetGo++;
  }

  @Override
  public long bytes() {
    long bytes = OVERHEAD + (long) marks.size() * Mark.BYTES;
    if (moments.list.isEmpty()) return bytes;
    return bytes
        + moments.list.size() * (FitMoment.BYTES + 8L * moments.list.get(0).estimates.length);
  }

  @Override
  public Chronicle read(Learner learner) {
    List<FitMoment> all = new ArrayList<>(moments.list);
    if (open.rows() > 0) all.add(now(learner));
    List<String> names = learner.problem.model.parameters();
    return new Chronicle(
        names.subList(0, Math.min(PARAMETERS, names.size())),
        all,
        List.copyOf(marks),
        marksLetGo,
        freshAfter);
  }

  @Override
  public void save(FitRecord.Builder fit, Learner learner) {
    ChronicleRecord.Builder saved =
        ChronicleCodec.write(moments.list, marks, open)
            .setRow(row)
            .setSeconds(seconds)
            .setRun(run)
            .setRestarts(restarts)
            .setFreshAfter(freshAfter)
            .setMarksLetGo(marksLetGo)
            .setObservations(fit.getObservations())
            .setCount(learner.count());
    fit.setChronicle(saved.build().toByteString());
  }

  @Override
  public KeyHistory restore(FitRecord fit, Learner learner) {
    if (fit.getChronicle().isEmpty()) return this;
    ChronicleRecord saved = ChronicleCodec.parse(fit.getChronicle());
    int parameters = Math.min(PARAMETERS, learner.parameters.length);
    ChronicleCodec.moments(saved, parameters).forEach(moments::add);
    marks.addAll(ChronicleCodec.marks(saved));
    open = ChronicleCodec.stretch(saved.getOpen());
    row = saved.getRow();
    seconds = saved.getSeconds();
    run = saved.getRun();
    restarts = saved.getRestarts();
    freshAfter = saved.getFreshAfter();
    marksLetGo = saved.getMarksLetGo();
    if (saved.getObservations() != fit.getObservations() || saved.getCount() != learner.count())
      resumeAfterGap(parameters);
    thin();
    return this;
  }

  /** The fit that the open stretch ended in is gone, so its residuals stay without estimates. */
  private void resumeAfterGap(int parameters) {
    double[] unknown = new double[2 * parameters];
    Arrays.fill(unknown, Double.NaN);
    if (open.rows() > 0)
      moments.add(new FitMoment(row, seconds, restarts, Status.WARMING_UP, 0, unknown, open));
    open = ResidualStretch.EMPTY;
    restarts++;
    beginAfresh(Mark.Cause.GAP);
  }
}
