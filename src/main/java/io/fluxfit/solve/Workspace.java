package io.fluxfit.solve;

import io.fluxfit.fit.Settings;
import io.fluxfit.linalg.QrFactor;
import io.fluxfit.memory.Forgetting;
import io.fluxfit.memory.Layout;
import io.fluxfit.memory.LinearizationPoint;
import io.fluxfit.memory.Linearizer;
import io.fluxfit.memory.Memory;
import io.fluxfit.memory.Problem;
import io.fluxfit.memory.Summary;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The solvers of one thread, with their buffers. All keys share them, which keeps a key's own state
 * small. They are made on first use, since a mini-batch fit has no room for them.
 */
public final class Workspace {
  public final Problem problem;
  public final Constraints constraints;
  public final StartingValues starts;
  public final Linearizer linearizer;

  /** Whether other fits are using the other cores, so that a search had best keep to its own. */
  public boolean coresAreBusy;

  private @Nullable QuadraticSolver solver;
  private @Nullable QuadraticSolver linearSolver;

  /** The memory, and its version, that the solver's model is of. */
  private @Nullable Memory loaded;

  private int loadedVersion;

  private final Map<Forgetting, Workspace> others = new HashMap<>();

  public Workspace(Settings settings) {
    problem = new Problem(settings);
    constraints = new Constraints(settings);
    starts = new StartingValues(settings, constraints);
    linearizer = new Linearizer(problem);
  }

  /** Buffers for the same fit on another thread, or under another forgetting. */
  public Workspace(Workspace original, Linearizer own) {
    problem = own.problem;
    constraints = original.constraints;
    starts = original.starts;
    linearizer = own;
  }

  /** The one for this thread's fits that forget so. */
  @SuppressWarnings("ReferenceEquality") // A record takes 10 ms to prepare its equals.
  public Workspace under(Forgetting forgetting) {
    if (forgetting == problem.forgetting || forgetting.equals(problem.forgetting)) return this;
    return others.computeIfAbsent(
        forgetting, other -> new Workspace(this, linearizer.under(other)));
  }

  /** Solves the latest {@link #quadratic}. */
  public QuadraticSolver solver() {
    if (solver == null)
      solver = new QuadraticSolver(new QuadraticModel(problem, constraints, problem.layout));
    return solver;
  }

  /** Solves for the linear parameters alone. */
  QuadraticSolver linearSolver() {
    if (linearSolver == null)
      linearSolver =
          new QuadraticSolver(
              new QuadraticModel(problem, constraints, new Layout(problem.model, true)));
    return linearSolver;
  }

  /** The loss as this summary tells it, valid until the next is asked for. */
  public QuadraticModel quadratic(Summary summary, LinearizationPoint anchor) {
    loaded = null;
    return solver().quadratic.of(summary, anchor);
  }

  /** Likewise, the loss over a memory. */
  public QuadraticModel quadratic(Memory memory) {
    if (memory.equals(loaded) && memory.version() == loadedVersion) return solver().quadratic;
    QuadraticModel quadratic = quadratic(memory.summary(), memory.anchor());
    loaded = memory;
    loadedVersion = memory.version();
    return quadratic;
  }

  /** The pivots below which a parameter is held, or null if nothing fades. */
  public double @Nullable [] floors(Memory memory) {
    return memory.windup == null || !memory.isAnchored()
        ? null
        : memory.windup.floors(quadratic(memory).triangle, memory.clock());
  }

  /** Moves {@code parameters} to the minimum of the memory's quadratic, and returns the solver. */
  public QuadraticSolver minimise(Memory memory, double[] parameters) {
    quadratic(memory);
    QuadraticSolver used = solver();
    used.minimise(parameters, null, floors(memory));
    return used;
  }

  /**
   * Moves {@code parameters} to the minimum of a least-squares problem in the unknowns themselves.
   *
   * @param mass of its rows, by which penalties are weighed
   */
  public void minimise(QrFactor system, double mass, double[] parameters) {
    loaded = null;
    solver().quadratic.of(system, problem.origin.parameters, mass);
    solver().minimise(parameters, null, null);
  }

  /**
   * Whether the memory's loss can be vouched for, which rows that are no longer kept may prevent.
   */
  public boolean knowsLoss(Memory memory) {
    return memory.archived() == 0 || memory.knowsLoss(quadratic(memory).rounding());
  }
}
