package io.fluxfit;

import io.fluxfit.fit.Errors;
import io.fluxfit.fit.Loss;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Span;
import io.fluxfit.formula.Model;
import io.fluxfit.ingest.RunMarker;
import io.fluxfit.optimizer.Optimizer;
import io.fluxfit.optimizer.Schedule;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import reactor.core.scheduler.Scheduler;

/**
 * Collects a {@link Fitter}'s settings. Nothing has to be set. A value out of range is refused at
 * once, and a combination that cannot work by {@link #build}, with an {@link
 * IllegalArgumentException} that names the setting.
 */
public final class FitterBuilder {
  private final Model model;
  private final List<String> optimizers = new ArrayList<>();
  private final Map<String, Optimizer> rules = new HashMap<>();
  private final Map<String, Double> rates = new HashMap<>();
  private final Map<String, Double> start = new HashMap<>();
  private final Map<String, Double> fixed = new HashMap<>();
  private final Map<String, Range> bounds = new HashMap<>();
  private final List<FitObserver> observers = new ArrayList<>();
  private Settings settings;

  FitterBuilder(Model model, List<String> columns) {
    this.model = model.withColumns(columns);
    settings = new Settings(this.model);
    fixed.putAll(model.fixed());
  }

  /** Sets any {@link Setting}, as for a program that reads them from its configuration. */
  public <T> FitterBuilder with(Setting<T> setting, T value) {
    settings = settings.with(setting, value);
    return this;
  }

  /** The fit's name in events and metrics; {@code fit} if not set. */
  public FitterBuilder name(String value) {
    return with(Setting.NAME, value);
  }

  /**
   * Adds {@code auto} or one of {@link Optimizer#NAMES}. Several run side by side; with none,
   * {@code auto} runs.
   */
  public FitterBuilder optimizer(String optimizerName) {
    if (!optimizerName.equals(Optimizer.AUTO)) return optimizer(Optimizer.named(optimizerName));
    optimizers.add(optimizerName);
    return this;
  }

  /** Adds a first-order rule: a built-in one with other constants, or one of your own. */
  public FitterBuilder optimizer(Optimizer rule) {
    optimizers.add(rule.name());
    rules.put(rule.name(), rule);
    return this;
  }

  /**
   * One step size for all parameters, in their own units. Without a rate, one is derived from the
   * data.
   */
  public FitterBuilder rate(double value) {
    for (String parameter : model.parameters()) rate(parameter, value);
    return this;
  }

  /** The step size of one parameter. */
  public FitterBuilder rate(String parameter, double value) {
    if (!(value > 0 && Double.isFinite(value)))
      throw new IllegalArgumentException("`rate` must be above zero, not " + value);
    rates.put(parameter, value);
    return this;
  }

  /** How the rate changes from step to step. */
  public FitterBuilder schedule(Schedule value) {
    return with(Setting.SCHEDULE, value);
  }

  /** The observations between descents; 1 if not set. */
  public FitterBuilder batch(int rows) {
    return with(Setting.BATCH, rows);
  }

  /**
   * The steps in each descent. If not set there is one, and a source that ends is descended to
   * convergence.
   */
  public FitterBuilder steps(int count) {
    return with(Setting.STEPS, count);
  }

  /** For first-order rules: descends on each so many rows and keeps no memory. */
  public FitterBuilder minibatch(int rows) {
    return with(Setting.MINIBATCH, rows);
  }

  /** A starting value. Only a clearly lower loss from another start replaces what it leads to. */
  public FitterBuilder start(String parameter, double value) {
    if (!Double.isFinite(value))
      throw new IllegalArgumentException(
          "the start of " + parameter + " must be finite, not " + value);
    start.put(parameter, value);
    return this;
  }

  /** Holds a parameter at a value. Results list it after the fitted ones, and it has no error. */
  public FitterBuilder fix(String parameter, double value) {
    fixed.put(parameter, value);
    return this;
  }

  /** How many starting points a nonlinear fit tries; as many as needed if not set. */
  public FitterBuilder starts(int count) {
    return with(Setting.STARTS, count);
  }

  /** Seeds the drawing of starting points. */
  public FitterBuilder seed(long value) {
    return with(Setting.SEED, value);
  }

  /** What is minimised; {@link Loss#MSE} if not set. */
  public FitterBuilder loss(Loss value) {
    return with(Setting.LOSS, value);
  }

  /** How standard errors and intervals are found; {@link Errors#AUTO} if not set. */
  public FitterBuilder errors(Errors value) {
    return with(Setting.ERRORS, value);
  }

  /**
   * Whether each row's weight is 1/sigma² for the known standard deviation of its reading. Errors
   * then rest on those, not on the residuals, and results have a chi-squared.
   */
  public FitterBuilder absoluteWeights(boolean absolute) {
    return with(Setting.ABSOLUTE_WEIGHTS, absolute);
  }

  /**
   * Adds to the loss this times the sum of the sizes of the parameters other than {@code
   * intercept}.
   */
  public FitterBuilder l1(double weight) {
    return with(Setting.L1, weight);
  }

  /**
   * Adds to the loss this times the sum of the squares of the parameters other than {@code
   * intercept}.
   */
  public FitterBuilder l2(double weight) {
    return with(Setting.L2, weight);
  }

  /** Keeps a parameter within limits, of which either may be infinite. */
  public FitterBuilder bounds(String parameter, double low, double high) {
    bounds.put(parameter, new Range(low, high));
    return this;
  }

  /** Fits only the latest rows. */
  public FitterBuilder window(int rows) {
    return window(Span.rows(rows));
  }

  /** Fits only the span that ends at the latest time seen. */
  public FitterBuilder window(Duration span) {
    return window(Span.of(span));
  }

  /** Fits only the latest rows, or the latest time. */
  public FitterBuilder window(Span span) {
    return with(Setting.WINDOW, span);
  }

  /** Halves a row's weight with every so many newer rows. */
  public FitterBuilder halfLife(double rows) {
    return halfLife(Span.rows(rows));
  }

  /** Halves a row's weight with each such span of time. */
  public FitterBuilder halfLife(Duration span) {
    return halfLife(Span.of(span));
  }

  /**
   * Halves a row's weight with each such span of rows or time. With {@link Span#AUTO}, each key
   * follows the half-life that predicts best.
   */
  public FitterBuilder halfLife(Span span) {
    return with(Setting.HALF_LIFE, span);
  }

  /** Has results say where a curve of one input gets to this value of the target. */
  public FitterBuilder reach(double value) {
    return with(Setting.REACH, value);
  }

  /**
   * Has results give an expression of the parameters, such as {@code ln(2)/k}, with its interval.
   */
  public FitterBuilder derive(String name, String expression) {
    Map<String, String> all = new LinkedHashMap<>(settings.get(Setting.DERIVE));
    if (all.put(name, expression) != null)
      throw new IllegalArgumentException("`derive` names " + name + " twice");
    return with(Setting.DERIVE, Collections.unmodifiableMap(all));
  }

  /** Also gives each key's result after every so many rows. */
  public FitterBuilder every(int rows) {
    return with(Setting.EVERY, Span.rows(rows));
  }

  /** Also gives each key's result at the end of each such span, aligned to the clock. */
  public FitterBuilder every(Duration span) {
    return with(Setting.EVERY, Span.of(span));
  }

  /**
   * Pairs each target with the latest value of each input that is at most this old. An observation
   * then has NaN for the values that it does not bring.
   */
  public FitterBuilder join(Duration age) {
    return with(Setting.JOIN, age);
  }

  /**
   * Averages each column over such spans, aligned to the clock. A span that has every column is a
   * row. An observation then has NaN for the values that it does not bring.
   */
  public FitterBuilder average(Duration span) {
    return with(Setting.AVERAGE, span);
  }

  /** Where days begin, for spans that are aligned to the clock; UTC if not set. */
  public FitterBuilder zone(ZoneId zone) {
    return with(Setting.ZONE, zone);
  }

  /** Fits each run by itself, and ends it with a result. A run ends at a silence this long. */
  public FitterBuilder runs(Duration gap) {
    return with(Setting.RUN_GAP, gap);
  }

  /**
   * Fits each run by itself, and ends it with a result. A run is a stretch of rows that meet a
   * condition such as {@code heater == 0}. Name its columns among the fitter's inputs, whether or
   * not the formula reads them. A row that lacks their values is as the one before it.
   */
  public FitterBuilder runs(String condition) {
    with(Setting.RUN_CONDITION, condition);
    if (RunMarker.of(settings) != null) return this;
    throw new IllegalArgumentException(
        "`runs` can compare only the numbers " + model.columns() + ", not " + condition);
  }

  /**
   * The rows kept by a nonlinear, robust or windowed fit; older ones count through a summary. If
   * not set, 10 million, or 100,000 for each key.
   */
  public FitterBuilder maxRows(int rows) {
    return with(Setting.MAX_ROWS, rows);
  }

  /** Whether a fit starts again when its relationship shifts, and does not just report that. */
  public FitterBuilder resetOnChange(boolean reset) {
    return with(Setting.RESET_ON_CHANGE, reset);
  }

  /** The most keys; rows of further keys are skipped and counted. A million if not set. */
  public FitterBuilder maxKeys(int count) {
    return with(Setting.MAX_KEYS, count);
  }

  /** Lets go of a key that has been silent this long, after its last result. Never if not set. */
  public FitterBuilder expireAfter(Duration silence) {
    return with(Setting.EXPIRE_AFTER, silence);
  }

  /**
   * The silence after which a live fit is stale. If not set, five of its usual gaps, and at least
   * 30 s.
   */
  public FitterBuilder staleAfter(Duration silence) {
    return with(Setting.STALE_AFTER, silence);
  }

  /**
   * What tells when a row arrives and how long a key has been silent, such as a {@code Clock} that
   * a test moves. If not set, the {@link #scheduler} does.
   */
  public FitterBuilder clock(InstantSource clock) {
    return with(Setting.CLOCK, clock);
  }

  /**
   * Runs what the caller's thread does not: the tick of each second, long work that leaves an event
   * loop, and the callbacks of a {@code LiveFit}. It should be one that may block. If not set,
   * ticks are on {@code Schedulers.parallel()} and the rest on {@code Schedulers.boundedElastic()}.
   */
  public FitterBuilder scheduler(Scheduler scheduler) {
    return with(Setting.SCHEDULER, scheduler);
  }

  /** Adds an observer, such as {@code FitMetrics}. */
  public FitterBuilder observedBy(FitObserver observer) {
    observers.add(observer);
    return this;
  }

  /** The fitter. */
  public Fitter build() {
    Settings all = settings.fixing(fixed);
    for (Map<String, ?> byParameter : List.of(rates, start, bounds))
      byParameter.keySet().removeAll(fixed.keySet());
    if (!optimizers.isEmpty()) all = all.with(Setting.OPTIMIZER, List.copyOf(optimizers));
    if (!rules.isEmpty()) all = all.with(Setting.RULES, Map.copyOf(rules));
    if (!rates.isEmpty()) all = all.with(Setting.RATE, Map.copyOf(rates));
    if (!start.isEmpty()) all = all.with(Setting.START, Map.copyOf(start));
    if (!bounds.isEmpty()) all = all.with(Setting.BOUNDS, Map.copyOf(bounds));
    all.check();
    return new Fitter(all, List.copyOf(observers));
  }
}
