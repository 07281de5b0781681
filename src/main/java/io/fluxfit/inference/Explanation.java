package io.fluxfit.inference;

import io.fluxfit.fit.Warning;
import io.fluxfit.formula.Model;
import io.fluxfit.learn.Digits;
import io.fluxfit.learn.Learner;
import io.fluxfit.memory.Memory;
import io.fluxfit.memory.Problem;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says in words why a learner has its status, and what to be wary of. */
final class Explanation {
  private static final int MOST_NAMES = 10;

  private Explanation() {}

  static String reason(Learner learner, FitStatistics statistics) {
    Problem problem = learner.problem;
    return switch (learner.status()) {
      case WARMING_UP, STALE ->
          learner.count() > problem.parameters
              ? "no descent has been made yet"
              : learner.count()
                  + " usable "
                  + (learner.count() == 1 ? "row is" : "rows are")
                  + " too few for "
                  + problem.parameters
                  + (problem.parameters == 1 ? " parameter" : " parameters")
                  + "; it takes at least "
                  + (problem.parameters + 1)
                  + ", or "
                  + problem.parameters
                  + " from a source that ends";
      case CONVERGED ->
          learner.count() == problem.parameters && !statistics.uncertainty.isKnown()
              ? "there are as many rows as parameters, so nothing is left to tell the noise by, and there are no errors; one more row would give them"
              : learner.progress();
      case CONVERGING -> learner.progress();
      case UNDETERMINED -> undetermined(learner, statistics.undetermined);
      case DIVERGED ->
          statistics.outOfRange != null
              ? statistics.outOfRange
                  + " has reached "
                  + Digits.rough(
                      learner.parameters[problem.model.parameters().indexOf(statistics.outOfRange)])
                  + ", the edge of what can be computed, so the best fit may lie beyond;"
                  + " measure the input from a point near these rows"
              : !learner.hasGivenRate()
                  ? "the formula overflows or has no value on these rows at every start tried; give a start, or rescale the inputs"
                  : "the loss ran away, so the rate is too large for this data;"
                      + " try a tenth of it, or leave the rate out to have one derived";
    };
  }

  /** Null unless a column has taken the name of a likely parameter. */
  static @Nullable String capturedParameter(Model model) {
    List<String> captured =
        model.likelyParameters().stream()
            .filter(name -> !model.parameters().contains(name))
            .toList();
    if (captured.isEmpty()) return null;
    return "the column "
        + list(captured)
        + " stands where a parameter would; if one was meant, add `params "
        + String.join(",", model.parameters())
        + ","
        + String.join(",", captured)
        + "`";
  }

  private static String undetermined(Learner learner, List<String> names) {
    String gap =
        names.size() > 1
            ? "the data cannot tell " + list(names) + " apart"
            : "the data says nothing of " + list(names);
    if (learner.problem.forgetting.fades()) {
      return gap
          + ": an input has stopped varying, or varies only with another, so the last estimate is held";
    }
    return gap
        + (learner.problem.model.isLinear()
            ? ": an input never varies, or varies only with another"
            : ": the formula has more freedom than these rows can fix");
  }

  static List<Warning> warnings(Learner learner, FitStatistics statistics) {
    List<Warning> warnings = new ArrayList<>(0);
    if (!statistics.atBounds.isEmpty()) {
      warnings.add(
          new Warning(
              Warning.Code.AT_BOUND,
              "at a bound, so without a standard error: " + list(statistics.atBounds)));
    }
    if (statistics.noiseless) {
      warnings.add(
          new Warning(
              Warning.Code.NO_NOISE,
              "most readings lie exactly on the curve, so they give no standard errors"));
    }
    Memory memory = learner.memory();
    if (memory != null && memory.archived() > 0) {
      warnings.add(
          new Warning(
              Warning.Code.ROWS_SUMMARISED,
              "the oldest "
                  + memory.archived()
                  + " rows are past max-rows or the room in the heap, and count through a summary"
                  + (learner.problem.curved ? " made at the parameters of their time" : "")
                  + (learner.problem.forgetting.windowed()
                      ? "; they leave the window in steps of 1/32 of its length"
                      : "")));
    }
    long stride =
        memory == null || memory.archived() == 0 ? 0 : memory.kept().archive.rebuiltFrom();
    if (stride > 1) {
      warnings.add(
          new Warning(
              Warning.Code.SUMMARY_REBUILT,
              "the minimum moved, so that summary was made again from one row in "
                  + stride
                  + ": the true errors may be "
                  + Digits.rough(Math.sqrt((double) stride))
                  + " times the standard errors; raise max-rows or the heap to avoid that"));
    }
    if (memory != null && !learner.workspace.knowsLoss(memory))
      warnings.add(
          new Warning(
              Warning.Code.LOSS_UNKNOWN,
              "the loss of the rows past max-rows cannot be told to within 1%, so none is given, and rmse, r2 and the errors are rough"));
    return warnings;
  }

  private static String list(List<String> names) {
    if (names.size() > MOST_NAMES)
      return String.join(", ", names.subList(0, MOST_NAMES))
          + " and "
          + (names.size() - MOST_NAMES)
          + " more";
    if (names.size() < 2) return String.join("", names);
    return String.join(", ", names.subList(0, names.size() - 1))
        + " and "
        + names.get(names.size() - 1);
  }
}
