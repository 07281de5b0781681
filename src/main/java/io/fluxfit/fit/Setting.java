package io.fluxfit.fit;

import io.fluxfit.loss.Losses;
import io.fluxfit.optimizer.Optimizer;
import io.fluxfit.optimizer.Schedule;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.Scheduler;

/**
 * One option of a fit, as a typed key for {@code FitterBuilder.with} and {@link Settings#get}. It
 * knows its default, refuses a value out of range, and says whether stored state depends on it. One
 * that has a label is also a flag of the command line.
 *
 * @param <T> the type of its value
 */
public final class Setting<T> {
  static final List<Setting<?>> ALL = new ArrayList<>();
  private static final int MOST_STARTS = 100_000;

  public static final Setting<Span> WINDOW =
      of("window", Span.class, "SPAN")
          .help("Fit only the latest rows (500) or the latest time (90s, 10m, 1h, 7d).")
          .must("a number of rows or a time", span -> !span.isAuto())
          .identifying(Span::toString);
  public static final Setting<Span> HALF_LIFE =
      of("half-life", Span.class, "SPAN")
          .help(
              "Halve a row's weight with every so many newer rows, or each such time."
                  + " auto follows the half-life that predicts best.")
          .identifying(Span::toString);
  public static final Setting<Span> EVERY =
      of("every", Span.class, "SPAN")
          .help(
              "Also give each key's result after every so many rows (500), or each hour or day (1h, 1d).")
          .must(
              "a time or a whole number of rows",
              span ->
                  !span.isAuto() && (span.timed() || span.length() == Math.rint(span.length())));
  public static final Setting<Loss> LOSS =
      of("loss", Loss.class, "LOSS")
          .help(Losses.usages() + ". Default: mse.")
          .byDefault(Loss.MSE)
          .identifying(Loss::toString);
  public static final Setting<Errors> ERRORS =
      of("errors", Errors.class, "KIND")
          .help(
              "classical assumes independent rows and even noise; robust does not."
                  + " Default: auto, which is classical unless the residuals refute it.")
          .byDefault(Errors.AUTO)
          .must("auto, classical or robust", kind -> kind != Errors.KNOWN);
  public static final Setting<Double> REACH =
      of("reach", Double.class, "VALUE")
          .help("Say when, or at what input, a curve of one input gets to this value.")
          .must("a finite number", Double::isFinite);
  public static final Setting<Boolean> KEEP_CODES =
      of("keep-codes", Boolean.class, "BOOLEAN")
          .help("Learn values such as -9999, which are otherwise skipped where no reading is near.")
          .byDefault(false);
  public static final Setting<Double> L1 =
      penalty("l1").help("Add W times the sum of the parameters' sizes, except the intercept's.");
  public static final Setting<Double> L2 = penalty("l2").help("The same with their squares.");
  public static final Setting<Integer> STARTS =
      count("starts")
          .help("Starting points to try; 1 is one local descent. Default: as needed.")
          .must("from 1 to " + MOST_STARTS, starts -> starts >= 1 && starts <= MOST_STARTS);
  public static final Setting<Long> SEED =
      of("seed", Long.class, "N").help("Seeds the drawing of starting points.").byDefault(1L);
  public static final Setting<Schedule> SCHEDULE =
      of("schedule", Schedule.class, "SCHEDULE")
          .help("How the rate falls: constant (the default), inverse:M or exponential:G.")
          .byDefault(Schedule.CONSTANT);
  public static final Setting<Integer> BATCH =
      count("batch").help("Rows between descents. Default: 1.").byDefault(1);
  public static final Setting<Integer> STEPS =
      count("steps")
          .help("Steps in each descent. Default: 1, and on to convergence when the source ends.");
  public static final Setting<Integer> MINIBATCH =
      count("minibatch")
          .help("Descend on each N rows and keep no memory. Not for auto.")
          .identifying(String::valueOf);
  public static final Setting<Integer> MAX_ROWS =
      count("max-rows")
          .help(
              "Rows kept by a nonlinear, robust or windowed fit."
                  + " Default: 10 million, or 100,000 a key.")
          .must("at least 16", rows -> rows >= 16);
  public static final Setting<Integer> MAX_KEYS =
      count("max-keys")
          .help("Rows of further keys are refused and counted. Default: 1 million.")
          .byDefault(1_000_000);
  public static final Setting<Duration> EXPIRE_AFTER =
      silence("expire-after")
          .help("Print and drop a key that has been silent this long. Default: never.");
  public static final Setting<Duration> STALE_AFTER =
      silence("stale-after")
          .help(
              "The silence after which a live fit is stale."
                  + " Default: five usual gaps, at least 30s.");

  // The command line has syntax of its own for these.
  public static final Setting<String> NAME =
      Setting.<String>unlabelled("name")
          .byDefault("fit")
          .must("1 to 200 characters long", name -> !name.isBlank() && name.length() <= 200);
  public static final Setting<List<String>> OPTIMIZER =
      Setting.<List<String>>unlabelled("optimizer")
          .byDefault(List.of(Optimizer.AUTO))
          .identifying(names -> String.join(",", names));

  /**
   * By name, the rules among the {@link #OPTIMIZER}s that are not built in, or have other
   * constants.
   */
  public static final Setting<Map<String, Optimizer>> RULES =
      Setting.<Map<String, Optimizer>>unlabelled("rules").byDefault(Map.of());

  public static final Setting<Map<String, Double>> RATE =
      Setting.<Map<String, Double>>unlabelled("rate")
          .byDefault(Map.of())
          .identifying(rates -> rates.isEmpty() ? "derived" : "given");
  public static final Setting<Map<String, Double>> START =
      Setting.<Map<String, Double>>unlabelled("start").byDefault(Map.of());
  public static final Setting<Map<String, Range>> BOUNDS =
      Setting.<Map<String, Range>>unlabelled("bounds").byDefault(Map.of());
  public static final Setting<Boolean> RESET_ON_CHANGE =
      Setting.<Boolean>unlabelled("on-change").byDefault(false);

  /** Expressions of the parameters, by the name that results give each. */
  public static final Setting<Map<String, String>> DERIVE =
      Setting.<Map<String, String>>unlabelled("derive").byDefault(Map.of());

  /** For how long an input's latest value stands, for a target that comes in another row. */
  public static final Setting<Duration> JOIN =
      Setting.<Duration>unlabelled("join").must("zero or more", age -> !age.isNegative());

  /** The span over which each column is averaged. */
  public static final Setting<Duration> AVERAGE =
      Setting.<Duration>unlabelled("average")
          .must("above zero", time -> time.compareTo(Duration.ZERO) > 0);

  /** The silence that ends a run. */
  public static final Setting<Duration> RUN_GAP =
      Setting.<Duration>unlabelled("runs")
          .must("above zero", time -> time.compareTo(Duration.ZERO) > 0);

  /** What the rows of a run meet, and those between runs do not. */
  public static final Setting<String> RUN_CONDITION = unlabelled("runs");

  /** Where days begin, for spans that are aligned to the clock. */
  public static final Setting<ZoneId> ZONE =
      Setting.<ZoneId>unlabelled("zone").byDefault(ZoneOffset.UTC);

  /** Whether each row's weight is one over the known variance of its reading. */
  public static final Setting<Boolean> ABSOLUTE_WEIGHTS =
      Setting.<Boolean>unlabelled("sigma")
          .byDefault(false)
          .identifying(absolute -> absolute ? "given" : "none");

  /** Rewrites the reasons and warnings of results, which name a setting in backticks. */
  public static final Setting<UnaryOperator<String>> WORDING =
      Setting.<UnaryOperator<String>>unlabelled("wording").byDefault(UnaryOperator.identity());

  /**
   * Says that only steps are read, so that the statistics behind errors and warnings need not be
   * kept. It has no effect on a fit that is observed or has a store.
   */
  public static final Setting<Boolean> STEPS_ONLY =
      Setting.<Boolean>unlabelled("steps-only").byDefault(false);

  /** What tells the time; without it, the {@link #SCHEDULER} does. */
  public static final Setting<InstantSource> CLOCK = unlabelled("clock");

  /** Where ticks, long work and callbacks run; without it, on Reactor's shared schedulers. */
  public static final Setting<Scheduler> SCHEDULER = unlabelled("scheduler");

  private final String name;
  private final Class<?> type;
  private final String label;

  /** Its place among all settings. */
  final int index;

  // Set while the constants above are declared, and never after.
  private String help = "";
  private String rule = "";
  private @Nullable Predicate<T> allowed;
  @Nullable T defaultValue;

  /** How a store writes its value; null if it may change between runs. */
  @Nullable Function<T, String> identity;

  private Setting(String name, Class<?> type, String label) {
    this.name = name;
    this.type = type;
    this.label = label;
    index = ALL.size();
  }

  private static <T> Setting<T> of(String name, Class<T> type, String label) {
    return listed(new Setting<>(name, type, label));
  }

  private static <T> Setting<T> unlabelled(String name) {
    return listed(new Setting<>(name, Object.class, ""));
  }

  private static <T> Setting<T> listed(Setting<T> setting) {
    ALL.add(setting);
    return setting;
  }

  /** Zero stands for not given. */
  private static Setting<Integer> count(String name) {
    return of(name, Integer.class, "N").byDefault(0).must("at least 1", count -> count >= 1);
  }

  private static Setting<Double> penalty(String name) {
    return of(name, Double.class, "W")
        .byDefault(0.0)
        .must("zero or more", weight -> weight >= 0 && Double.isFinite(weight));
  }

  private static Setting<Duration> silence(String name) {
    return of(name, Duration.class, "TIME")
        .must("above zero", time -> time.compareTo(Duration.ZERO) > 0);
  }

  private Setting<T> byDefault(T value) {
    defaultValue = value;
    return this;
  }

  private Setting<T> must(String words, Predicate<T> test) {
    rule = words;
    allowed = test;
    return this;
  }

  /** Makes it one of the settings that give stored state its meaning. */
  private Setting<T> identifying(Function<T, String> spelling) {
    identity = spelling;
    return this;
  }

  private Setting<T> help(String text) {
    help = text;
    return this;
  }

  /** What it does, in a sentence or two. */
  public String help() {
    return help;
  }

  /** Those that are one value of a simple {@link #type}, and so have a label and a help. */
  public static List<Setting<?>> all() {
    return ALL.stream().filter(setting -> !setting.label.isEmpty()).toList();
  }

  /** Its name in messages, in YAML and, after two dashes, on the command line. */
  public String name() {
    return name;
  }

  /** The class of its values. */
  public Class<?> type() {
    return type;
  }

  /** What stands for its value in the help. */
  public String label() {
    return label;
  }

  void check(T value) {
    if (allowed != null && !allowed.test(value))
      throw new IllegalArgumentException(
          "`"
              + name
              + "` must be "
              + rule
              + ", not "
              + (value instanceof String ? "'" + value + "'" : value));
  }

  @Override
  public String toString() {
    return name;
  }
}
