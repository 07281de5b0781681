package io.fluxfit.assess;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Observation;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Score;
import io.fluxfit.fit.Settings;
import io.fluxfit.formula.Model;
import io.fluxfit.ingest.FitClock;
import java.util.List;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Comparisons and scores over streams of observations, for the library. */
public final class Scoring {
  private Scoring() {}

  /** See {@code Fitter.compare}. */
  public static Mono<List<Score>> compare(
      List<Settings> formulas, Publisher<Observation> observations, double heldShare) {
    if (formulas.isEmpty() || Double.isNaN(heldShare))
      throw new IllegalArgumentException("a comparison needs fitters, and a share to hold out");
    List<String> columns = formulas.get(0).model().columns();
    for (Settings other : formulas) {
      if (other.model().columns().equals(columns)) continue;
      throw new IllegalArgumentException(
          "the fitters must name the same inputs in the same order, and these take %s and %s"
              .formatted(columns, other.model().columns()));
    }
    Model joint = Columns.of(formulas.stream().map(Settings::model).toList());
    int[] places = joint.columns().stream().mapToInt(columns::indexOf).toArray();
    return Mono.using(
        () -> new HoldoutRanking(joint, formulas, heldShare),
        comparison ->
            batches(observations, formulas.get(0))
                .publishOn(Schedulers.boundedElastic())
                .doOnNext(batch -> comparison.add(batch.select(places, places.length)))
                .then(Mono.fromCallable(comparison::rank)),
        HoldoutRanking::close);
  }

  /** See {@code Fitter.score}. */
  public static Mono<Score> score(Result result, Publisher<Observation> observations) {
    return batches(observations, new Settings(result.model()))
        .collect(() -> new ResultCheck(result), ResultCheck::add)
        .map(ResultCheck::score);
  }

  private static Flux<Batch> batches(Publisher<Observation> observations, Settings settings) {
    List<String> columns = settings.model().columns();
    return Flux.from(observations)
        .map(
            observation -> {
              Batch batch = new Batch(columns.size(), 1);
              observation.appendTo(batch, columns);
              batch.setDefaultArrival(FitClock.now(settings));
              return batch;
            });
  }
}
