package io.fluxfit.prometheus;

import io.fluxfit.fit.Batch;
import io.fluxfit.prometheus.Pager.StepPage;
import io.fluxfit.prometheus.Retries.Patience;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Walks through the steps, first of the history and then as they come. For one thread. */
final class StepCursor {
  /** The mark that holds the last step that was read. It outlasts a change of address or query. */
  static final String MARK = "prometheus";

  private static final int BATCH_ROWS = 4096;

  /** So many of the latest steps come as if live, which shows a fit the usual gap between rows. */
  private static final int LIVE_STEPS = 8;

  private static final long SHORTEST_POLL_MILLIS = 250;

  /**
   * What to read, in milliseconds.
   *
   * @param after the steps that follow this moment
   * @param end the last moment of the history
   * @param delay how old a step must be to be read
   */
  record ReadingPlan(long after, long end, long delay, boolean follows) {}

  private final QueryApi server;
  private final Pager pager;
  private final RowAssembler rows;
  private final Retries retries;
  private final ReadingPlan span;
  private long learned;
  private long end;

  /** The machine's clock less the server's. */
  private long skew;

  private Grid grid = new Grid(0, 1, 0);
  private int nextStep;
  private long pause;

  StepCursor(QueryApi server, Pager pager, RowAssembler rows, Retries retries, ReadingPlan span) {
    this.server = server;
    this.pager = pager;
    this.rows = rows;
    this.retries = retries;
    this.span = span;
    learned = span.after;
    end = span.end;
    skew = System.currentTimeMillis() - span.delay - span.end;
  }

  /** Fills a batch with whole steps, or with none during an outage. Returns false at the end. */
  boolean fill(Batch batch, @Nullable List<List<String>> texts) throws InterruptedException {
    batch.setArrival(0);
    if (nextStep >= grid.size()) {
      if (isCaughtUp() && !span.follows) return false;
      try {
        turnPage();
      } catch (QueryFailure failure) {
        pause = retries.after(failure, span.follows ? Patience.ENDLESS : Patience.RESTART);
        if (span.follows) batch.markBacklog();
        return true;
      }
    }
    do {
      learned = grid.time(nextStep);
      rows.append(nextStep++, batch, texts);
    } while (nextStep < grid.size() && batch.size() < BATCH_ROWS && !isLive(grid.time(nextStep)));
    batch.setPosition(Map.entry(MARK, Long.toString(learned)));
    if (isLive(learned)) batch.setArrival(learned + span.delay + skew);
    if (span.follows && !isCaughtUp()) batch.markBacklog();
    return true;
  }

  private boolean isCaughtUp() {
    return pager.stepAfter(learned) > end;
  }

  private boolean isLive(long time) {
    return span.follows && time > end - LIVE_STEPS * grid.step();
  }

  private void turnPage() throws InterruptedException {
    Thread.sleep(pause);
    pause = 0;
    while (isCaughtUp()) {
      rows.runUnattended();
      long due = pager.stepAfter(learned) + span.delay + skew;
      // No longer than a step, in case a clock is set.
      long step = pager.stepAfter(0);
      Thread.sleep(
          Math.max(SHORTEST_POLL_MILLIS, Math.min(step, due - System.currentTimeMillis())));
      long now = server.now();
      skew = System.currentTimeMillis() - now;
      end = now - span.delay;
    }
    StepPage page = pager.read(learned, end);
    retries.succeeded();
    rows.turnTo(page);
    grid = page.grid();
    nextStep = 1;
  }
}
