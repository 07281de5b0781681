package io.fluxfit.learn;

import io.fluxfit.memory.Memory;
import io.fluxfit.memory.Rows;
import io.fluxfit.solve.Workspace;
import io.fluxfit.state.schema.LearnerRecord;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** A learner whose loss runs over a {@link Memory}. */
abstract class MemoryLearner extends Learner {
  final Memory memory;

  /** Whether the fields take in every row learned. */
  boolean current = true;

  private boolean ended;

  /** The latest {@link #view} of a curved loss, which can be costly to make. */
  private @Nullable MemoryLearner answer;

  MemoryLearner(Workspace workspace, String name, double[] parameters, IntSupplier rowLimit) {
    super(workspace, name, parameters);
    memory = new Memory(workspace.linearizer, rowLimit);
  }

  /** A copy that may move without disturbing the original, until that learns another row. */
  MemoryLearner(MemoryLearner original) {
    super(original);
    memory = original.memory.fork();
    current = original.current;
    ended = original.ended;
  }

  @Override
  public final void learn(Rows rows) {
    take(problem.forgetting.stopped() ? rows.slice(0, rows.size()).stamp(0, 0) : rows);
  }

  /** Learns rows whose clocks are those of its memory. */
  abstract void take(Rows rows);

  final void add(Rows rows) {
    memory.add(rows);
    ended = false;
    current = false;
    answer = null;
  }

  @Override
  public final void noteEnd() {
    ended = true;
    if (memory.count() != problem.parameters) return;
    current = false;
    answer = null;
  }

  /** On a stream it waits for a row to spare, which is the first to say anything of the noise. */
  final boolean isWarmingUp() {
    return memory.isWarmingUp() && !(ended && memory.count() == problem.parameters);
  }

  @Override
  public final void shed() {
    if (!memory.isOverLimit()) return;
    if (problem.curved) settle();
    memory.shrink();
    answer = null;
  }

  /** Anchors a curved loss where rows are best folded. */
  abstract void settle();

  /** A copy that has been brought up to date. */
  abstract MemoryLearner refreshedCopy();

  @Override
  public Learner view() {
    if (current) return this;
    MemoryLearner copy = answer != null && answer.steps == steps ? answer : refreshedCopy();
    if (problem.curved) answer = copy;
    return copy;
  }

  @Override
  public final long count() {
    return memory.count();
  }

  @Override
  public final Memory memory() {
    return memory;
  }

  @Override
  public LearnerRecord.Builder save() {
    return super.save().setMemory(memory.save());
  }

  @Override
  public void restore(LearnerRecord saved) {
    super.restore(saved);
    memory.restore(saved.getMemory());
    current = saved.getCurrent();
  }
}
