package io.fluxfit.engine;

import io.fluxfit.learn.Learner;
import io.fluxfit.memory.Memory;
import io.fluxfit.memory.RowSample;
import io.fluxfit.memory.Rows;
import io.fluxfit.state.schema.LearnerRecord;
import io.fluxfit.state.schema.SampleRecord;
import java.util.ArrayList;
import java.util.List;

/** What one key has learned: a learner for each optimizer, and a sample of its rows. */
final class KeyModel {
  final Learner[] learners;
  final RowSample sample;

  KeyModel(FitContext context, boolean keyed) {
    learners = new Learner[context.settings.methods().size()];
    for (int i = 0; i < learners.length; i++)
      learners[i] = context.newLearner(context.settings.methods().get(i), keyed);
    sample = new RowSample(context.problem, keyed);
  }

  void learn(Rows rows) {
    for (Learner learner : learners) learner.learn(rows);
    sample.offer(rows);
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

  /** The rows that each of its memories keeps. */
  int keptRows() {
    Memory memory = learners[0].memory();
    return memory == null ? 0 : memory.keptRows();
  }

  /** Folds the rows that it keeps beyond their limit. */
  void shed() {
    for (Learner learner : learners) learner.shed();
  }

  /** About what it takes of the heap. */
  long bytes() {
    long bytes = sample.rows.bytes();
    for (Learner learner : learners) bytes += learner.bytes();
    return bytes;
  }

  List<LearnerRecord> saveLearners() {
    List<LearnerRecord> saved = new ArrayList<>(learners.length);
    for (Learner learner : learners) saved.add(learner.save().build());
    return saved;
  }

  /** Takes up saved state, and returns itself. It must not have learned anything. */
  KeyModel restore(List<LearnerRecord> savedLearners, SampleRecord savedSample) {
    for (int i = 0; i < learners.length; i++) learners[i].restore(savedLearners.get(i));
    sample.restore(savedSample);
    return this;
  }
}
