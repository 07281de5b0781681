package io.fluxfit.engine;

import io.fluxfit.detect.Detector;
import io.fluxfit.detect.EarlySpikes;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Prediction;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Skip;
import io.fluxfit.fit.Status;
import io.fluxfit.history.Chronicle;
import io.fluxfit.history.KeyHistory;
import io.fluxfit.history.Mark;
import io.fluxfit.inference.Assessor;
import io.fluxfit.inference.FitSnapshot;
import io.fluxfit.inference.FittedCurve;
import io.fluxfit.ingest.Boundary;
import io.fluxfit.ingest.ClockChange;
import io.fluxfit.ingest.EventOrigin;
import io.fluxfit.ingest.Heartbeat;
import io.fluxfit.ingest.Intake;
import io.fluxfit.ingest.Timeline;
import io.fluxfit.learn.Learner;
import io.fluxfit.memory.Forgetting;
import io.fluxfit.memory.Memory;
import io.fluxfit.memory.Rows;
import io.fluxfit.optimizer.Optimizer;
import io.fluxfit.state.schema.FitRecord;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One key's fit, as a synchronous state machine.
 *
 * <p>After each {@link #offer} and after {@link #finish}, call {@link #advance} until it returns
 * false. Each call does a bounded piece of work and leaves its events in the context, so that even
 * a long descent is produced on demand.
 */
final class KeyFit {
  /** The bytes of a key's small parts, and of its entries in tables. */
  private static final int OVERHEAD = 240;

  final Lane lane;
  private final FitContext context;
  private final @Nullable String key;
  private final Intake intake;
  final Heartbeat heartbeat = new Heartbeat();
  private final DescentTurns turns = new DescentTurns();
  private final KeyEvents events;
  private KeyModel model;

  /** What was learned on a clock that the stream has left, and may come back to. */
  private @Nullable KeyModel other;

  private @Nullable Detector detector;
  private KeyHistory history;

  private long observations;
  private int sinceDescent;

  /** Whether a run or a period is over, and its result is yet to be given. */
  private boolean resultDue;

  /** Whether the result of its run has been given, and no row has come since. */
  private boolean runReported;

  /** Whether it has started afresh by itself since {@link #takeRestart}. */
  private boolean restarted;

  /** A fit that has seen no rows. */
  KeyFit(FitContext context, @Nullable String key) {
    this.context = context;
    this.key = key;
    lane = context.dealLane(key != null);
    intake = new Intake(lane.stage);
    events = new KeyEvents(context, lane, key, intake.timeline);
    model = newModel();
    history = context.budget.histories.newHistory(key != null);
  }

  private KeyModel newModel() {
    return new KeyModel(context, lane, key != null);
  }

  /**
   * Takes rows from {@code from} up to {@code to}, or fewer, and returns where it stopped.
   *
   * @param first the number in the source of the batch's first row
   */
  int offer(Batch batch, int from, int to, long first) {
    int room =
        context.demand.predicts()
            ? 1
            : context.demand.eager() ? context.descentRows - sinceDescent : Rows.BLOCK;
    if (context.demand.detects()) room = Math.min(room, renewedDetector().remaining());
    if (intake.timeline != null) room = (int) Math.min(room, intake.timeline.room());
    int end = from + Math.max(1, Math.min(to - from, Math.min(room, Rows.BLOCK)));
    if (context.demand.draws()) context.samples.noteColumns(batch);
    Intake.Admission admission = intake.stage(batch, from, end, first, context.demand.predicts());
    if (batch.arrival() > 0) heartbeat.heard(batch.arrival(), admission.heard());
    takeStaged(admission.predictOnly());
    return admission.next();
  }

  /** Predicts a reading that no target took, which changes no result; or else counts it. */
  void predictAside(Batch batch, int row, long first) {
    if (intake.stageAside(batch, row, first)) predictStaged(true);
    else refuse(Skip.NO_TARGET, batch, row, first);
  }

  /** Whether it still grows with its rows, even if it keeps none. */
  boolean isYoung() {
    return observations < model.rowsToFullSize();
  }

  /** Whether a row of this time would take room, with none folded or let go in its place. */
  boolean wouldGrow(double time) {
    if (isYoung()) return true;
    Memory memory = model.learners[0].memory();
    if (memory == null
        || memory.keptRows() == 0
        || memory.keptRows() >= context.budget.rowCap() * 2L / 3) return false;
    return !memory
        .kept()
        .slidesAt(context.problem.forgetting.countsRows() ? (double) observations : time);
  }

  /** Whether its very next row takes new room, even if others will be let go for it later. */
  boolean needsRoom() {
    Memory memory = model.learners[0].memory();
    return memory != null && memory.needsRoom();
  }

  /** The most rows that one of its memories keeps. */
  int keptRows() {
    return Math.max(model.keptRows(), other == null ? 0 : other.keptRows());
  }

  /** Folds the rows that it keeps beyond their limit. */
  void shed() {
    model.shed();
    if (other != null) other.shed();
    Learner own = detector == null ? null : detector.ownFit();
    if (own != null) own.shed();
  }

  /** Lets go of the moments that its history holds beyond their limit. */
  void thinHistory() {
    history.thin();
  }

  /** About what it takes of the heap. */
  long bytes() {
    long bytes = OVERHEAD + (key == null ? 0 : 2L * key.length()) + intake.bytes() + model.bytes();
    bytes += history.bytes() + (other == null ? 0 : other.bytes());
    if (detector == null) return bytes;
    Learner own = detector.ownFit();
    return bytes + context.problem.summaryBytes() + (own == null ? 0 : own.bytes());
  }

  /** Counts a row that it is not offered. */
  void refuse(Skip reason, Batch batch, int row, long first) {
    intake.refuse(reason, batch, row, first);
  }

  private Detector renewedDetector() {
    if (detector == null) detector = context.newDetector(lane, key != null);
    if (detector.remaining() > 0) return detector;
    // Watchers get the steps that the detector causes, which thin out as the data grows.
    if (context.demand.reportsSteps()
        && !context.demand.eager()
        && model.learners[0].count() > 0
        && model.learners[0].steps() > 0) {
      model.learners[0].refresh();
      events.step(model.learners[0], heartbeat.stale());
    }
    if (model.sample.rows.size() == EarlySpikes.ROWS
        && model.learners[0].count() == EarlySpikes.ROWS) {
      detector.review(model.learners[0], model.sample.rows);
    }
    detector.renew(model.learners[0]);
    history.refreshed(model.learners[0]);
    return detector;
  }

  private void takeStaged(boolean predictOnly) {
    Rows stage = lane.stage.rows;
    if (stage.size() == 0) return;
    if (context.demand.predicts()) predictStaged(predictOnly);
    if (predictOnly) return;
    turns.finished = false;
    runReported = false;
    events.noteStaged();
    if (context.demand.draws()) context.samples.noteRows(lane.stage);
    int change = detector != null && context.demand.detects() ? scan(detector) : -1;
    if (change < 0) learn(stage, events.staged(0), events.latest());
    else learnAround(change, Objects.requireNonNull(detector));
  }

  private void learnAround(int change, Detector watching) {
    Rows stage = lane.stage.rows;
    EventOrigin when = events.staged(change);
    history.mark(Mark.Cause.CHANGE, when, Double.NaN);
    events.change(model.learners[0], when, watching.parametersBefore());
    Rows after = stage.slice(change, stage.size());
    stage.setSize(change);
    if (change > 0) learn(stage, events.staged(0), events.staged(change - 1));
    boolean resets = context.settings.get(Setting.RESET_ON_CHANGE);
    if (resets) {
      restartLearners(Mark.Cause.CHANGE);
      restarted = true;
      after = intake.countFrom(after);
    }
    watching.restart(!resets || !context.detectorSharesFit());
    if (after.size() > 0) learn(after, when, events.latest());
  }

  private int scan(Detector watching) {
    return watching.scan(
        lane.stage.rows,
        model.learners[0],
        (row, predicted, actual, score) -> {
          context.samples.noteAnomaly(row, score);
          EventOrigin when = events.staged(row);
          history.mark(Mark.Cause.ANOMALY, when, actual - predicted);
          events.anomaly(model.learners[0], when, predicted, actual, score);
        });
  }

  private void predictStaged(boolean predictOnly) {
    for (Learner own : model.learners) {
      // With nobody listening, auto puts off its solve, and may have been saved so.
      Learner learner = sinceDescent == 0 && own.name.equals(Optimizer.AUTO) ? own.view() : own;
      if (predictOnly || learner.status() != Status.WARMING_UP) events.prediction(learner);
    }
  }

  private void learn(Rows rows, EventOrigin first, EventOrigin last) {
    history.learning(model.learners[0], rows, first, last);
    if (context.problem.forgetting.countsRows())
      for (int i = 0; i < rows.size(); i++) rows.setClock(i, (double) (observations + i));
    count(rows.size());
    if (detector != null && context.demand.detects()) detector.learn(rows);
    if (context.demand.draws()) context.samples.offer(key, model, rows, last.row());
    model.learn(rows);
    if (other != null) followOther(other, rows);
    sinceDescent += rows.size();
    if (sinceDescent < context.descentRows) return;
    if (context.demand.eager()) {
      beginDescent();
    } else {
      model.learners[0].countSteps(sinceDescent / context.descentRows);
      sinceDescent %= context.descentRows;
    }
  }

  /** Rows behind the clock that was left may prove to be merely late, and count there too. */
  private void followOther(KeyModel left, Rows rows) {
    double behind = left.clock() - model.clock();
    Forgetting forgetting = context.problem.forgetting;
    if (!intake.needsOtherFit()) other = null;
    else if (behind > 0 && forgetting.fades() && forgetting.decay(behind) > Math.ulp(1.0))
      left.learn(rows);
  }

  private void changeClock(ClockChange change) {
    count(change.observations());
    KeyModel left = model;
    if (change.response() == ClockChange.Response.BRANCH) {
      other = newModel().restore(left.saveLearners(), left.sample.save());
      return;
    }
    history.restarting(left.learners[0], Mark.Cause.CLOCK);
    boolean swaps = change.response() == ClockChange.Response.SWAP;
    model = (swaps && other != null ? other : newModel()).following(left);
    other = intake.needsOtherFit() ? left : null;
    detector = null;
    Rows rows = change.rows();
    if (rows != null && rows.size() > 0) model.learn(rows);
    if (context.demand.eager() && model.learners[0].count() > 0) beginDescent();
  }

  private void count(long rows) {
    observations += rows;
    context.tally.learned(rows);
    if (intake.timeline != null) intake.timeline.learned(rows);
  }

  private void beginDescent() {
    sinceDescent = 0;
    turns.begin((long) context.descentSteps * model.learners.length);
  }

  /** Does the next piece of pending work, and returns false if there was none. */
  boolean advance() {
    if (advanceRows() || report(turns.lastStep(model.learners))) return true;
    if (!resultDue) return false;
    resultDue = false;
    context.outbox.addAll(results(true));
    return true;
  }

  /** The same for the work that comes before the last descent. */
  boolean advanceRows() {
    if (turns.isUnderWay()) {
      report(turns.step(model.learners));
      return true;
    }
    ClockChange change = intake.changeClock();
    if (change != null) {
      changeClock(change);
      return true;
    }
    if (intake.stageReleased()) {
      takeStaged(false);
      return true;
    }
    Boundary boundary = intake.timeline == null ? null : intake.timeline.take();
    if (boundary != null) cross(boundary);
    return boundary != null;
  }

  /** Makes the last descent without a word. It touches nothing outside this fit and its lane. */
  List<Result> descendToResults() {
    while (turns.lastStep(model.learners) != null) {
      // No step is reported.
    }
    return results(true);
  }

  private void cross(Boundary boundary) {
    if (boundary == Boundary.RUN_START) {
      startAfresh(Mark.Cause.RUN);
      restarted = events.run() > 1;
      return;
    }
    resultDue = true;
    if (boundary == Boundary.RUN_END) finish(true);
    runReported = boundary == Boundary.RUN_END;
  }

  /** Whether its last result is one that it has given already, at the end of its run. */
  boolean isReported() {
    return runReported;
  }

  boolean takeRestart() {
    boolean was = restarted;
    restarted = false;
    return was;
  }

  /** Reports a learner's step, or the next of its iterates, and returns whether there was one. */
  private boolean report(@Nullable Learner learner) {
    if (learner == null) return false;
    turns.showIterate(learner, context.demand.reportsSteps());
    events.step(learner, heartbeat.stale());
    return true;
  }

  /**
   * Descends on the rows left over, and then to convergence.
   *
   * @param complete whether the source has ended, and the key has not just expired
   */
  void finish(boolean complete) {
    if (runReported) return;
    if (complete) intake.noteEnd();
    if (sinceDescent > 0) beginDescent();
    turns.beginLast(complete);
  }

  /** Gives up the descent that {@link #finish} began. */
  void interrupt() {
    turns.giveUpLast();
  }

  /** Lets time pass, and returns whether the fit has just turned stale. */
  boolean tick(long nowMillis) {
    if (!heartbeat.turnsStale(nowMillis, context.settings.find(Setting.STALE_AFTER))) return false;
    for (Learner learner : model.learners) events.step(learner, true);
    return true;
  }

  /** Returns whether this silence ends a run or a period, which leaves work to {@link #advance}. */
  boolean noteSilence(long millis) {
    Timeline timeline = intake.timeline;
    return timeline != null && timeline.noteSilence(millis / 1e3);
  }

  /** Starts again, as after swapping a sensor. The counters carry on. */
  void reset() {
    startAfresh(Mark.Cause.RESET);
    intake.forgetSequences();
  }

  private void startAfresh(Mark.Cause cause) {
    events.forgetTime();
    runReported = false;
    restartLearners(cause);
    detector = null;
    other = null;
    intake.reset();
    turns.giveUpAll();
  }

  private void restartLearners(Mark.Cause cause) {
    history.restarting(model.learners[0], cause);
    model = newModel().following(model);
    sinceDescent = 0;
  }

  /** See {@link KeyModel#results}. */
  List<Result> results(boolean asked) {
    Result.History counts =
        new Result.History(
            observations,
            intake.skipped.toMap(),
            events.anomalies,
            events.changes,
            intake.nextRow(),
            intake.firstTime(),
            heartbeat.lastSeconds(),
            intake.unwraps());
    double staleSeconds =
        heartbeat.stale()
            ? heartbeat.limitMillis(context.settings.find(Setting.STALE_AFTER)) / 1000
            : Double.NaN;
    Assessor.Circumstances now =
        new Assessor.Circumstances(
            key,
            events.latest(),
            counts,
            turns.finished,
            Math.max(intake.malformedShare(), turns.finished ? context.tally.keylessShare() : 0),
            intake.skippedCode(),
            staleSeconds);
    return model.results(now, intake.extremes(), asked);
  }

  /**
   * What each optimizer predicts.
   *
   * @param variables see {@link FittedCurve#predict}
   */
  List<Prediction> predict(double[] variables) {
    return Stream.of(model.learners).map(learner -> events.asked(learner, variables)).toList();
  }

  /** A copy of what it takes to draw this fit. */
  FitSnapshot snapshot() {
    return lane.assessor
        .snapshot(results(true), model.sample.remembered(model.clock()), model.learners[0].view())
        .showing(context.samples.watch(key, model));
  }

  /** A copy of its history, which is that of the first optimizer. */
  Chronicle history() {
    return history.read(model.learners[0]);
  }

  /** Its whole state. Call it only when {@link #advance} has nothing left to do. */
  FitRecord.Builder save() {
    FitRecord.Builder saved = FitRecord.newBuilder().setIntake(intake.save());
    saved.addAllLearners(model.saveLearners());
    if (other != null)
      saved.addAllOtherLearners(other.saveLearners()).setOtherSample(other.sample.save());
    model.saveBins(saved);
    if (detector != null) saved.setDetector(detector.save());
    events.save(saved);
    saved
        .setHeartbeat(heartbeat.save())
        .setSample(model.sample.save())
        .setObservations(observations)
        .setRowsSinceDescent(sinceDescent);
    history.save(saved, model.learners[0]);
    return saved;
  }

  /** Takes up saved state. It must not have been offered rows. */
  void restore(FitRecord saved) {
    intake.restore(saved.getIntake());
    model.restore(saved.getLearnersList(), saved.getSample());
    model.restoreBins(saved);
    if (saved.hasOtherSample())
      other = newModel().restore(saved.getOtherLearnersList(), saved.getOtherSample());
    if (saved.hasDetector()) {
      detector = context.newDetector(lane, key != null);
      detector.restore(saved.getDetector());
    }
    heartbeat.restore(saved.getHeartbeat());
    observations = saved.getObservations();
    events.restore(saved);
    sinceDescent = saved.getRowsSinceDescent();
    history = history.restore(saved, model.learners[0]);
  }
}
