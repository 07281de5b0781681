package io.fluxfit.engine;

import io.fluxfit.fit.Anomaly;
import io.fluxfit.fit.Change;
import io.fluxfit.fit.Prediction;
import io.fluxfit.ingest.EventOrigin;
import io.fluxfit.ingest.Timeline;
import io.fluxfit.learn.Learner;
import io.fluxfit.memory.Rows;
import io.fluxfit.state.schema.FitRecord;
import org.jspecify.annotations.Nullable;

/** Makes and counts one key's events, each with the row, time and run that it belongs to. */
final class KeyEvents {
  private final FitContext context;
  private final Lane lane;
  private final @Nullable String key;
  private final @Nullable Timeline timeline;
  long anomalies;
  long changes;

  /** The latest row that was learned. It is not saved, since Kafka's replay cannot number rows. */
  private long latestRow;

  private double latestTime = Double.NaN;

  KeyEvents(FitContext context, Lane lane, @Nullable String key, @Nullable Timeline timeline) {
    this.context = context;
    this.lane = lane;
    this.key = key;
    this.timeline = timeline;
  }

  long run() {
    return timeline == null ? 0 : timeline.run();
  }

  EventOrigin staged(int row) {
    return new EventOrigin(lane.stage.number(row), lane.stage.time(row), run());
  }

  EventOrigin latest() {
    return new EventOrigin(latestRow, latestTime, run());
  }

  /** The rows on the stage are about to be learned. */
  void noteStaged() {
    int last = lane.stage.rows.size() - 1;
    latestRow = lane.stage.number(last);
    double time = lane.stage.time(last);
    if (!Double.isNaN(time)) latestTime = time;
  }

  void forgetTime() {
    latestTime = Double.NaN;
  }

  void step(Learner learner, boolean stale) {
    if (context.demand.reportsSteps())
      context.outbox.add(lane.assessor.step(learner.view(), key, stale, latest()));
  }

  /** Of the one row on the stage. */
  void prediction(Learner learner) {
    Rows rows = lane.stage.rows;
    context.outbox.add(
        lane.assessor.prediction(learner, key, rows.row(0), rows.weight(0), staged(0)));
  }

  /** The answer to a question, which is no event of the stream. */
  Prediction asked(Learner learner, double[] variables) {
    EventOrigin none = new EventOrigin(0, Double.NaN, run());
    return lane.assessor.prediction(learner.view(), key, variables, Double.NaN, none);
  }

  void anomaly(Learner learner, EventOrigin when, double predicted, double actual, double score) {
    anomalies++;
    context.outbox.add(
        new Anomaly(
            context.settings.name(),
            key,
            learner.name,
            when.row(),
            predicted,
            actual,
            score,
            when.time(),
            when.run()));
  }

  void change(Learner learner, EventOrigin when, double[] before) {
    changes++;
    context.outbox.add(
        new Change(
            context.settings.name(),
            key,
            learner.name,
            when.row(),
            lane.assessor.named(before),
            when.time(),
            when.run()));
  }

  void save(FitRecord.Builder saved) {
    saved.setAnomalies(anomalies).setChanges(changes);
    if (!Double.isNaN(latestTime)) saved.setLatestTime(latestTime);
  }

  void restore(FitRecord saved) {
    anomalies = saved.getAnomalies();
    changes = saved.getChanges();
    if (saved.hasLatestTime()) latestTime = saved.getLatestTime();
  }
}
