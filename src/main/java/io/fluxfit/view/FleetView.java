package io.fluxfit.view;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fluxfit.FitObserver;
import io.fluxfit.Session;
import io.fluxfit.engine.KeyedEngine;
import io.fluxfit.history.HistoryObserver;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * The table of a fit's keys and the history of each, as JSON. Build the fit with its {@link
 * #observer}. The table is kept up only while someone looks at it.
 */
public final class FleetView {
  /**
   * The part of the table that a viewer asks for.
   *
   * @param text what the keys contain
   * @param sort a column's name, after a minus sign for the descending order
   * @param page counts from 0; one past the last stands for the last
   */
  public record Listing(String text, String sort, int page) {}

  private static final int PAGE_SIZE = 50;

  /** A round that takes longer goes on, and the viewer gets the table as it stands. */
  private static final Duration PATIENCE = Duration.ofMillis(700);

  private static final long UNWATCHED_SECONDS = 60;

  private final Scheduler renderer;
  private final Disposable.Swap forgetting = Disposables.swap();
  private volatile @Nullable FleetSurvey survey;

  private final HistoryObserver observer =
      new HistoryObserver() {
        /** Asked whenever a key has changed, which is all that the survey needs to know. */
        @Override
        public boolean watches(String fit, @Nullable String key) {
          note(key);
          return false;
        }

        @Override
        public void onRemove(String fit, @Nullable String key) {
          note(key);
        }
      };

  /** It sorts and writes on this scheduler, which has one thread. */
  FleetView(Scheduler renderer) {
    this.renderer = renderer;
  }

  /** What makes the fit record its histories. */
  public FitObserver observer() {
    return observer;
  }

  private void note(@Nullable String key) {
    FleetSurvey current = survey;
    if (current != null && key != null) current.note(key);
  }

  /** One page of the table. */
  public Mono<String> table(Session session, Listing listing) {
    FleetSurvey current = surveyOf(session);
    return current
        .renew()
        .timeout(PATIENCE, Mono.empty())
        .then(Mono.fromSupplier(() -> page(current, listing).toString()).subscribeOn(renderer));
  }

  private synchronized FleetSurvey surveyOf(Session session) {
    FleetSurvey current = survey;
    if (current == null || !current.session.equals(session)) current = new FleetSurvey(session);
    survey = current;
    forgetting.update(
        Schedulers.parallel().schedule(() -> survey = null, UNWATCHED_SECONDS, TimeUnit.SECONDS));
    return current;
  }

  private static ObjectNode page(FleetSurvey survey, Listing listing) {
    Duration lag = survey.lag();
    FleetTable table = survey.table();
    boolean descending = listing.sort.startsWith("-");
    List<FleetTable.Entry> found =
        table.select(listing.text, listing.sort.substring(descending ? 1 : 0), descending);
    int page = Math.max(0, Math.min(listing.page, (found.size() - 1) / PAGE_SIZE));
    int from = page * PAGE_SIZE;
    List<FleetTable.Entry> shown = found.subList(from, Math.min(found.size(), from + PAGE_SIZE));
    return FleetJson.table(survey.session.settings(), survey.census(), table, shown)
        .put("found", found.size())
        .put("page", page)
        .put("before", from)
        .put("lag", lag.toSeconds())
        .put("now", System.currentTimeMillis() / 1e3);
  }

  /** A key's history and its troubles. */
  public Mono<String> history(Session session, @Nullable String key) {
    return session
        .ask(engine -> KeyStanding.read(KeyedEngine.of(engine), key))
        .publishOn(renderer)
        .map(standing -> FleetJson.history(session.settings(), standing).toString());
  }
}
