package io.fluxfit.fit;

import io.fluxfit.formula.Model;
import io.fluxfit.formula.syntax.FormulaException;
import io.fluxfit.formula.syntax.Lookback;
import io.fluxfit.formula.syntax.Op;
import io.fluxfit.optimizer.Optimizer;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Refuses settings that cannot work together, before any data is read. */
final class SettingsCheck {
  /** The most parameters under mini-batch descent, and the most that do not enter linearly. */
  private static final int MAX_PARAMETERS = 100_000;

  private static final int MAX_NONLINEAR_PARAMETERS = 50;
  private static final int MOST_PARAMETERS_UNDER_AUTO = 200;
  private static final int MOST_DERIVED = 100;
  private static final int MOST_ROWS = 1_000_000_000;

  private final Settings settings;
  private final Model model;
  private final List<String> parameters;

  SettingsCheck(Settings settings) {
    this.settings = settings;
    this.model = settings.model();
    this.parameters = model.parameters();
  }

  void run() {
    checkSize();
    checkMethods();
    checkParameters();
    checkForgetting();
    checkAnswers();
    require(
        settings.find(Setting.JOIN) == null || settings.find(Setting.AVERAGE) == null,
        "`join` and `average` both line up columns that come apart; give one");
    Duration average = settings.find(Setting.AVERAGE);
    if (average != null) checkAverage(average);
    if (settings.get(Setting.MINIBATCH) > 0) checkMinibatch();
  }

  private void checkAverage(Duration span) {
    for (Lookback lookback : model.lookbacks()) {
      require(
          lookback.op() != Op.UNWRAP,
          "a mean across a wrap is no reading, so unwrap() does not go with `average`; use `join`");
      double spans = lookback.amount() / (span.getSeconds() + span.getNano() / 1e9);
      require(
          lookback.op() != Op.TIME_LAG || Math.abs(spans - Math.rint(spans)) < 1e-9 * spans,
          "under `average` a lag reads earlier means, and must be a whole number of spans;"
              + " use a shorter span, or `join`");
    }
  }

  private void checkSize() {
    boolean exact = settings.get(Setting.MINIBATCH) == 0;
    int limit = exact ? Settings.MAX_EXACT_PARAMETERS : MAX_PARAMETERS;
    require(
        parameters.size() <= limit,
        "the formula has "
            + parameters.size()
            + " parameters; the limit is "
            + limit
            + (exact
                ? " (with a first-order optimizer and minibatch, " + MAX_PARAMETERS + ")"
                : ""));
    if (model.isLinear()) return;
    long nonlinear = IntStream.range(0, parameters.size()).filter(j -> !model.isLinear(j)).count();
    require(
        nonlinear <= MAX_NONLINEAR_PARAMETERS,
        nonlinear + " parameters enter nonlinearly; the limit is " + MAX_NONLINEAR_PARAMETERS);
  }

  private void checkMethods() {
    Set<String> names = new HashSet<>();
    boolean firstOrder = false;
    for (String optimizer : settings.optimizers()) {
      require(names.add(optimizer), "the optimizer " + optimizer + " is listed twice");
      firstOrder |= settings.rule(optimizer) != null;
    }
    require(!names.isEmpty(), "name at least one optimizer");
    require(
        firstOrder
            || (settings.get(Setting.RATE).isEmpty()
                && settings.get(Setting.SCHEDULE).factor(2) == 1),
        "auto takes no `rate` or `schedule`; choose a first-order optimizer such as gd");
    require(
        !firstOrder
            || settings.get(Setting.MINIBATCH) > 0
            || !settings.get(Setting.LOSS).hasCorner(),
        "the gradient of "
            + settings.get(Setting.LOSS)
            + " does not shrink near its minimum, so a first-order optimizer cannot settle there;"
            + " use auto, or set a minibatch");
  }

  private void checkParameters() {
    requireKnown("`rate`", settings.get(Setting.RATE).keySet());
    requireKnown("`start`", settings.get(Setting.START).keySet());
    requireKnown("`bounds`", settings.get(Setting.BOUNDS).keySet());
    if (!settings.get(Setting.RATE).isEmpty()) {
      for (String name : parameters) {
        if (!settings.get(Setting.RATE).containsKey(name)) {
          throw new IllegalArgumentException(
              "`rate` gives none for " + name + "; give one for every parameter, or one for all");
        }
      }
    }
    settings
        .get(Setting.BOUNDS)
        .forEach(
            (name, range) -> {
              require(
                  range.low() <= range.high(),
                  "the bounds of " + name + " must run from low to high");
              Double start = settings.get(Setting.START).get(name);
              require(
                  start == null || range.contains(start),
                  "the start of " + name + ", " + start + ", is outside its bounds");
            });
  }

  private void requireKnown(String setting, Set<String> names) {
    Set<String> known = new HashSet<>(parameters);
    for (String name : names) {
      if (known.contains(name)) continue;
      throw new IllegalArgumentException(
          setting
              + " names '"
              + name
              + "', but the parameters are "
              + String.join(", ", parameters));
    }
  }

  private void checkForgetting() {
    int fewest = 2 * parameters.size();
    require(
        settings.get(Setting.MAX_ROWS) == 0 || settings.get(Setting.MAX_ROWS) >= fewest,
        "`max-rows` must be at least " + fewest + ", not " + settings.get(Setting.MAX_ROWS));
    Span window = settings.find(Setting.WINDOW);
    Span halfLife = settings.find(Setting.HALF_LIFE);
    if (halfLife != null && halfLife.isAuto()) checkAutoHalfLife(window);
    if (window == null) return;
    require(
        halfLife == null || halfLife.timed() == window.timed(),
        "a window and a half-life must both count rows or both measure time");
    if (window.timed()) return;
    require(
        window.length() > parameters.size() && window.length() == Math.rint(window.length()),
        "a window must be a whole number of rows above the "
            + parameters.size()
            + " parameters, not "
            + window);
    int limit = settings.get(Setting.MAX_ROWS) > 0 ? settings.get(Setting.MAX_ROWS) : MOST_ROWS;
    require(
        window.length() <= limit,
        "a window of " + window + " rows is more than `max-rows`, " + limit);
  }

  private void checkAutoHalfLife(@Nullable Span window) {
    require(window == null, "`half-life auto` finds how much to forget; leave out `window`");
    require(
        settings.optimizers().equals(List.of(Optimizer.AUTO)),
        "`half-life auto` compares exact fits, which a first-order rule does not make;"
            + " leave out `optimizer`, or give a number of rows");
    require(
        parameters.size() <= MOST_PARAMETERS_UNDER_AUTO,
        "`half-life auto` takes up to "
            + MOST_PARAMETERS_UNDER_AUTO
            + " parameters, not "
            + parameters.size()
            + "; give a number of rows");
  }

  private void checkAnswers() {
    int inputs = model.rightSidePlaces().length;
    require(
        settings.find(Setting.REACH) == null || inputs == 1,
        "`reach` needs a curve of one input, and this one has "
            + inputs
            + "; predict can solve for one, given the others");
    Map<String, String> derived = settings.get(Setting.DERIVE);
    require(
        derived.size() <= MOST_DERIVED,
        "`derive` gives " + derived.size() + " values; the limit is " + MOST_DERIVED);
    derived.forEach(
        (name, expression) -> {
          require(
              !name.isBlank() && name.length() <= 200,
              "a name in `derive` must be 1 to 200 characters long");
          require(
              !parameters.contains(name) && !model.fixed().containsKey(name),
              "`derive` needs a new name, and " + name + " is a parameter");
          try {
            model.parameterEvaluator(expression);
          } catch (FormulaException wrong) {
            throw new IllegalArgumentException(
                "`derive` " + name + ": " + wrong.getMessage(), wrong);
          }
        });
  }

  private void checkMinibatch() {
    require(
        !settings.optimizers().contains(Optimizer.AUTO),
        "`minibatch` needs a first-order optimizer such as adam; auto keeps a memory");
    require(
        settings.find(Setting.WINDOW) == null && settings.find(Setting.HALF_LIFE) == null,
        "`minibatch` keeps no memory, so there is nothing for a window or half-life to forget");
    require(
        settings.find(Setting.REACH) == null,
        "`minibatch` keeps no memory, so `reach` cannot tell where the data ends");
    require(
        !settings.get(Setting.RESET_ON_CHANGE),
        "`minibatch` keeps no memory, so it cannot detect a change");
    require(
        settings.get(Setting.BATCH) == 1,
        "`minibatch` already says when to descend; leave out `batch`");
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) throw new IllegalArgumentException(otherwise);
  }
}
