package io.fluxfit;

import io.fluxfit.assess.Scoring;
import io.fluxfit.engine.EngineSession;
import io.fluxfit.engine.KeyedEngine;
import io.fluxfit.engine.LiveSession;
import io.fluxfit.engine.ObservationView;
import io.fluxfit.engine.Workload;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Observation;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Score;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Step;
import io.fluxfit.formula.Formula;
import io.fluxfit.formula.Model;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Fits a formula to a stream.
 *
 * <pre>{@code
 * Fitter fitter = Fitter.of("y = a*x + b", "x").halfLife(Duration.ofHours(1)).build();
 * readings.map(r -> Observation.of(r.raw(), r.reference()))
 *     .transform(fitter::steps)
 *     .subscribe(step -> System.out.println(step.parameters()));
 * }</pre>
 *
 * <p>For a fit that a service keeps, feeds from many threads and asks, see {@link #start}.
 *
 * <p>A fitter is immutable, and each subscription to one of its views has a state of its own. The
 * views work on the thread that delivers the observation, except that work which can take long
 * leaves a non-blocking thread for the {@linkplain FitterBuilder#scheduler scheduler}. They make
 * events on demand and read no further ahead than demand suggests, so backpressure reaches the
 * source and a subscriber misses nothing. Cancelling ends a descent under way. An error from the
 * source follows the events of the observations before it. An observation that cannot be used is
 * skipped and counted; one with the wrong number of values is an error, which {@code
 * onErrorContinue} skips.
 */
public final class Fitter {
  private final Settings settings;
  private final List<FitObserver> observers;
  private final Workload workload;

  Fitter(Settings settings, List<FitObserver> observers) {
    this.settings = observers.isEmpty() ? settings : withStatistics(settings);
    this.observers = observers;
    workload = Workload.of(settings, !observers.isEmpty());
  }

  /**
   * Begins a fitter. An observation holds the inputs in the order given here, and then the target.
   *
   * @param inputs the names on the right side that are data; the others are parameters. A formula
   *     with {@code ~} terms needs none.
   * @throws IllegalArgumentException if the formula cannot be read or does not suit the inputs.
   *     Parameters that no data can tell apart are refused by {@link FitterBuilder#build}, since
   *     some may yet be fixed.
   */
  public static FitterBuilder of(String formula, String... inputs) {
    return of(Formula.parse(formula), inputs);
  }

  /** The same for a formula that is already parsed, such as one with functions of your own. */
  public static FitterBuilder of(Formula formula, String... inputs) {
    if (inputs.length == 0 && formula.hasTerms()) return of(formula.bindWithoutHeader(List.of()));
    List<String> names = new ArrayList<>(List.of(inputs));
    for (String target : formula.targets()) if (!names.contains(target)) names.add(target);
    return new FitterBuilder(formula.bindProvisionally(names), names);
  }

  /** Begins a fitter for a bound formula. An observation holds its {@link Model#columns}. */
  public static FitterBuilder of(Model model) {
    return new FitterBuilder(model, model.columns());
  }

  /** What it was built with. */
  public Settings settings() {
    return settings;
  }

  /** Every step of every descent. When the source completes, the last descent follows. */
  public Flux<Step> steps(Publisher<Observation> observations) {
    return Flux.using(
            () -> view(EnumSet.of(Event.Type.STEP)),
            view -> view.steps(observations),
            ObservationView::close)
        .cast(Step.class);
  }

  /** One result for each key and optimizer, when the source completes or the key expires. */
  public Flux<Result> results(Publisher<Observation> observations) {
    return events(observations, EnumSet.of(Event.Type.RESULT)).cast(Result.class);
  }

  /**
   * Every event: predictions, anomalies, changes and steps as they happen, and then the results.
   */
  public Flux<Event> events(Publisher<Observation> observations) {
    return events(observations, EnumSet.allOf(Event.Type.class));
  }

  /** The events of these types. Work that only the other types need is not done. */
  public Flux<Event> events(Publisher<Observation> observations, Set<Event.Type> types) {
    return Flux.using(
        () -> view(types), view -> view.events(observations, types), ObservationView::close);
  }

  /** Starts a fit that is kept in memory, for any thread to add to and ask. Close it to end it. */
  public LiveFit start() {
    return LiveSession.start(settings, observers, null);
  }

  /**
   * Starts a fit that resumes from a store, keeps its state there and closes it at the end. This
   * call reads the store, and so blocks.
   *
   * @throws Store.Failure if the store is damaged or was made for another fit
   */
  public LiveFit start(Store store) {
    return LiveSession.start(withStatistics(settings), observers, store);
  }

  /**
   * Makes observations of your own type. A record's components are the columns of the same names;
   * the mapper's methods give the key, the time and any other column.
   */
  public <T> ObservationMapper<T> mapper(Class<T> type) {
    return new ObservationMapper<>(type, settings.model());
  }

  /**
   * Fits each fitter's formula to the same observations, and ranks them by their error on the last
   * ones, which are held out. A row or a key that one cannot use counts for none. Where the left
   * sides differ, as {@code y} and {@code log(y)} do, errors are in the units of y. The source is
   * read once, and a large one is kept in a temporary file.
   *
   * @param fitters all with the same inputs in the same order; a formula need not read them all
   * @param heldShare of each key's rows, such as 0.25
   * @return the scores, best first, when the source completes
   */
  public static Mono<List<Score>> compare(
      List<Fitter> fitters, Publisher<Observation> observations, double heldShare) {
    return Scoring.compare(
        fitters.stream().map(Fitter::settings).toList(), observations, heldShare);
  }

  /** Checks a result against new observations, which are the held-out rows of the score. */
  public static Mono<Score> score(Result result, Publisher<Observation> observations) {
    return Scoring.score(result, observations);
  }

  /** A new engine on its own thread, for batches, which is the fast way to fit many rows. */
  public Session session(Set<Event.Type> types) {
    return new EngineSession(newEngine(types), workload, null, Map.of());
  }

  /**
   * A session that resumes from a store, keeps its state there and closes it at the end. This call
   * reads the store, and so blocks.
   *
   * @param meaning what else gives the rows their meaning, such as which column holds the key. Like
   *     {@link Settings#identity}, it must not change between runs.
   * @throws Store.Failure if the store is damaged or was made for another fit
   */
  public Session session(Set<Event.Type> types, Store store, Map<String, String> meaning) {
    return new EngineSession(newEngine(withStatistics(settings), types), workload, store, meaning);
  }

  /** A new engine that emits these types, for a caller that does its own scheduling. */
  public Engine engine(Set<Event.Type> types) {
    return newEngine(types);
  }

  private static Settings withStatistics(Settings settings) {
    return settings.with(Setting.STEPS_ONLY, false);
  }

  private KeyedEngine newEngine(Set<Event.Type> types) {
    return newEngine(settings, types);
  }

  private KeyedEngine newEngine(Settings used, Set<Event.Type> types) {
    Set<Event.Type> emitted = EnumSet.noneOf(Event.Type.class);
    emitted.addAll(types);
    return new KeyedEngine(used, emitted, observers);
  }

  private ObservationView view(Set<Event.Type> types) {
    // Nobody can put a question to a view's engine.
    boolean stepsOnly = observers.isEmpty() && types.equals(Set.of(Event.Type.STEP));
    return new ObservationView(
        newEngine(settings.with(Setting.STEPS_ONLY, stepsOnly), types), workload);
  }
}
