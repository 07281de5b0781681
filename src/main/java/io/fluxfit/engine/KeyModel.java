package io.fluxfit.engine;

import io.fluxfit.fit.Result;
import io.fluxfit.inference.Assessor;
import io.fluxfit.inference.Evidence;
import io.fluxfit.inference.Findings;
import io.fluxfit.inference.ResidualBins;
import io.fluxfit.ingest.ColumnExtremes;
import io.fluxfit.learn.HalfLifeLadder;
import io.fluxfit.learn.Learner;
import io.fluxfit.memory.Forgetting;
import io.fluxfit.memory.Memory;
import io.fluxfit.memory.Repacing;
import io.fluxfit.memory.RowSample;
import io.fluxfit.memory.Rows;
import io.fluxfit.state.schema.FitRecord;
import io.fluxfit.state.schema.LearnerRecord;
import io.fluxfit.state.schema.SampleRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one key has learned: a learner for each optimizer, and a sample of its rows. */
final class KeyModel {

  private static final int EVIDENCE_ROWS = 1_024;
  private static final long EXAMINE_NANOS = 10_000_000_000L;

  final Learner[] learners;
  final RowSample sample;
  private final Lane lane;
  private final FitContext context;
  private final boolean keyed;

  /** Under a half-life that picks itself, it says which fit is the one learner. */
  private @Nullable HalfLifeLadder ladder;

  /** For a key that has outgrown its sample. */
  private @Nullable ResidualBins bins;

  /** What observers were last told of each learner's trial, and at what count and time. */
  private Findings @Nullable [] findings;

  private long examinedRows;
  private long examinedNanos;

  KeyModel(FitContext context, Lane lane, boolean keyed) {
    this.context = context;
    this.keyed = keyed;
    this.lane = lane;
    learners = new Learner[context.settings.optimizers().size()];
    for (int i = 0; i < learners.length; i++)
      learners[i] = newLearner(i, context.problem.forgetting);
    sample = new RowSample(context.problem, keyed);
    ladder = context.newLadder(lane, learners[0], keyed);
  }

  private Learner newLearner(int place, Forgetting forgetting) {
    return context.newLearner(lane, context.settings.optimizers().get(place), keyed, forgetting);
  }

  private Forgetting forgetting() {
    return learners[0].problem.forgetting;
  }

  void learn(Rows rows) {
    if (forgetting().stopped() && context.problem.forgetting.fades()) startClock(rows.clock(0));
    boolean scores = context.problem.assessed && context.demand.scores();
    if (ladder == null) {
      if (scores) for (Learner learner : learners) learner.score(rows);
      for (Learner learner : learners) learner.learn(rows);
      gather(rows);
      return;
    }
    for (int from = 0; from < rows.size(); ) {
      int room = scores && !context.demand.eager() ? ladder.keepUp() : Integer.MAX_VALUE;
      Rows rest = rows.part(from, from + Math.min(room, rows.size() - from));
      int taken = ladder.learn(rest, scores);
      gather(rest.part(0, taken));
      from += taken;
      if (learners[0].equals(ladder.chosen())) continue;
      learners[0] = ladder.chosen();
      sample.forgetBy(forgetting());
    }
  }

  /** Lets a memory that was saved without a time fade from this one on. */
  private void startClock(double now) {
    Forgetting timed = context.problem.forgetting;
    List<LearnerRecord> saved =
        saveLearners().stream()
            .map(each -> Repacing.of(each, Forgetting.STOPPED, timed, now))
            .toList();
    sample.rows.stamp(now, 0);
    restore(saved, sample.save());
  }

  /** Keeps what its results are tried on. */
  private void gather(Rows rows) {
    ResidualBins.TermEvaluator terms = keyed ? lane.terms : null;
    if (bins == null && terms != null && learners[0].count() > RowSample.ROWS_OF_A_KEY) {
      bins = new ResidualBins(terms);
      bins.offer(sample.rows);
    }
    if (bins != null) bins.offer(rows);
    sample.offer(rows);
  }

  /**
   * One result for each optimizer.
   *
   * @param asked whether for a question or an event. Observers get results too often for a trial
   *     each, and have the findings of up to ten seconds or a quarter of the rows ago.
   */
  List<Result> results(Assessor.Circumstances now, ColumnExtremes extremes, boolean asked) {
    Findings[] found = asked ? null : findings;
    long rows = now.history().observations();
    boolean due =
        found == null
            || now.finished()
            || rows > examinedRows + examinedRows / 4
            || (rows != examinedRows && System.nanoTime() - examinedNanos > EXAMINE_NANOS);
    if (found == null) {
      found = new Findings[learners.length];
      Arrays.setAll(found, i -> new Findings());
    }
    if (due && !asked) {
      findings = found;
      examinedRows = rows;
      examinedNanos = System.nanoTime();
    }
    Evidence evidence = due ? evidence(extremes) : null;
    Result[] results = new Result[learners.length];
    for (int i = 0; i < results.length; i++)
      results[i] = lane.assessor.result(learners[i].view(), now, found[i], evidence);
    return List.of(results);
  }

  private Evidence evidence(ColumnExtremes extremes) {
    Rows pairs = sample.remembered(clock());
    // A key's own sample is small, but where its rows are kept it can have as many as a fit alone.
    Memory memory = learners[0].memory();
    int held = memory == null ? 0 : memory.keptRows();
    boolean kept = held > pairs.size() && held >= Math.min(learners[0].count(), EVIDENCE_ROWS);
    Rows rows =
        kept && memory != null
            ? memory.kept().history().sample(Math.max(EVIDENCE_ROWS, pairs.size()))
            : pairs;
    // Rows that have faded would be judged by parameters that have since moved on.
    if (kept && Double.isFinite(forgetting().pace())) rows = sample.remembered(rows, clock());
    // The bins fade as the settings say, and so know nothing of a half-life that was picked.
    boolean binned = forgetting().pace() == context.problem.forgetting.pace();
    return new Evidence(rows, pairs, extremes, binned ? bins : null);
  }

  /** Counts its steps on from those of the one that it replaces, and returns itself. */
  KeyModel following(KeyModel previous) {
    for (int i = 0; i < learners.length; i++)
      learners[i].countSteps(previous.learners[i].steps() - learners[i].steps());
    return this;
  }

  /** The latest time or ordinal of its rows, where they have any. */
  double clock() {
    Memory memory = learners[0].memory();
    return memory == null ? 0 : memory.clock();
  }

  /** After so many rows, its sample, its bins and its blocks have their full size. */
  int rowsToFullSize() {
    return Math.max(RowSample.ROWS_OF_A_KEY + 1, ladder == null ? 0 : ladder.mostRecent());
  }

  /** The most rows that one of its memories keeps. */
  int keptRows() {
    if (ladder != null) return ladder.keptRows();
    Memory memory = learners[0].memory();
    return memory == null ? 0 : memory.keptRows();
  }

  /** Folds the rows that it keeps beyond their limit. */
  void shed() {
    for (Learner learner : learners) learner.shed();
    if (ladder != null) ladder.shed();
  }

  /** About what it takes of the heap. */
  long bytes() {
    long bytes = sample.rows.bytes() + (bins == null ? 0 : bins.bytes());
    for (Learner learner : learners) bytes += learner.bytes();
    return ladder == null ? bytes : bytes + ladder.bytes();
  }

  void saveBins(FitRecord.Builder saved) {
    if (bins != null) saved.setBins(bins.save());
  }

  void restoreBins(FitRecord saved) {
    if (!saved.hasBins() || !keyed || lane.terms == null) return;
    bins = new ResidualBins(lane.terms);
    bins.restore(saved.getBins());
  }

  List<LearnerRecord> saveLearners() {
    List<LearnerRecord> saved = new ArrayList<>(learners.length);
    for (Learner learner : learners) {
      LearnerRecord.Builder record = learner.save();
      if (ladder != null) ladder.save(record);
      saved.add(record.build());
    }
    return saved;
  }

  /** Takes up saved state in place of its own, and returns itself. */
  KeyModel restore(List<LearnerRecord> savedLearners, SampleRecord savedSample) {
    for (int i = 0; i < learners.length; i++) {
      LearnerRecord saved = savedLearners.get(i);
      learners[i] = newLearner(i, context.problem.forgetting.of(saved.getMemory()));
      learners[i].restore(saved);
    }
    ladder = context.newLadder(lane, learners[0], keyed);
    if (ladder != null) ladder.restore(savedLearners.get(0));
    sample.restore(savedSample, forgetting());
    return this;
  }
}
