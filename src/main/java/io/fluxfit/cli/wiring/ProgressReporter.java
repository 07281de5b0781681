package io.fluxfit.cli.wiring;

import io.fluxfit.Engine;
import io.fluxfit.Session;
import io.fluxfit.cli.console.Console;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Skip;
import io.fluxfit.fit.Totals;
import io.fluxfit.write.Display;
import io.fluxfit.write.LossNotices;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import reactor.core.Disposable;
import reactor.core.scheduler.Schedulers;

/**
 * Tells a person how a fit is going: a bar for a file, a line for a live source, and the first bad
 * rows. It asks the session now and then, since an observer would slow the fit.
 */
final class ProgressReporter implements AutoCloseable {
  private static final long FIRST_MILLIS = 500;
  private static final long EVERY_MILLIS = 200;
  private static final long LOG_FIRST_NANOS = 2_000_000_000L;
  private static final long LOG_EVERY_NANOS = 10_000_000_000L;
  private static final int BAR_WIDTH = 24;
  private static final int MOST_PARAMETERS = 6;

  private final FitJob job;
  private final FitSource source;
  private final Session session;
  private final Console console;
  private final boolean redraws;
  private final LossNotices losses;
  private final Disposable timer;
  private final long began = System.nanoTime();
  private volatile boolean asking;
  private long nextLog = LOG_FIRST_NANOS;
  private String logged = "";
  private int problemsNamed;
  private boolean closed;

  ProgressReporter(FitJob job, FitSource source, Session session) {
    this.job = job;
    this.source = source;
    this.session = session;
    console = job.process().console();
    redraws = console.isTerminal() && !job.process().hasSeveralFits();
    losses = new LossNotices(job::say);
    timer =
        Schedulers.parallel()
            .schedulePeriodically(this::ask, FIRST_MILLIS, EVERY_MILLIS, TimeUnit.MILLISECONDS);
  }

  private void ask() {
    if (asking) return;
    asking = true;
    session.ask(this::show).subscribe(shown -> asking = false, failure -> timer.dispose());
  }

  private synchronized boolean show(Engine engine) {
    long elapsed = System.nanoTime() - began;
    double share = source.progress();
    boolean live = Double.isNaN(share);
    if (closed) return false;
    Totals totals = engine.totals();
    if (live) losses.update(totals.skipped().keySet(), totals.missed());
    if (job.options().quiet() || !(redraws || (live && elapsed >= nextLog))) return false;
    nameProblems(totals);
    if (redraws) {
      console.showStatus(live ? line(engine, totals) : bar(share, totals, elapsed / 1e9));
      return true;
    }
    String line = line(engine, totals);
    if (line.equals(logged) || totals.rows() == 0) return false;
    job.say(line);
    logged = line;
    nextLog = elapsed + LOG_EVERY_NANOS;
    return true;
  }

  private static String bar(double share, Totals totals, double seconds) {
    int filled = (int) (share * BAR_WIDTH);
    String bar = "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled);
    String left =
        share > 0 && share < 1
            ? ", " + (long) Math.ceil(seconds / share - seconds) + " s left"
            : "";
    return String.format(
        Locale.ROOT, "[%s] %3d%%  %s%s", bar, (int) (100 * share), rows(totals.rows()), left);
  }

  private String line(Engine engine, Totals totals) {
    if (totals.rows() == 0) return "waiting for rows";
    String line = rows(totals.rows());
    long skipped = totals.skipped().values().stream().mapToLong(Long::longValue).sum();
    if (totals.predicted() > 0) line += ", " + Display.count(totals.predicted()) + " predicted";
    if (skipped > 0) line += ", " + Display.count(skipped) + " skipped";
    if (totals.missed() > 0) line += ", " + Display.count(totals.missed()) + " missed";
    if (!engine.has(null)) return line + ", " + Display.count(totals.keys(), "key");
    if (engine.settings().model().parameters().size() > MOST_PARAMETERS) return line;
    Result result = engine.results(null).get(0);
    return line + "  " + result.status().label() + "  " + Display.values(result.parameters());
  }

  private static String rows(long count) {
    return Display.count(count, "row");
  }

  private void nameProblems(Totals totals) {
    List<String> problems = totals.problems();
    while (problemsNamed < problems.size()) job.say(problems.get(problemsNamed++));
  }

  /** Says what the results do not: the first bad rows, and rows that no key has counted. */
  synchronized void summarise(Totals totals) {
    if (console.isClosed()) return;
    if (job.process().isStopped() && source.progress() < 1)
      job.say(
          "stopped early, after " + rows(totals.rows()) + "; the rest of the file was not read");
    nameProblems(totals);
    if (totals.observations() == 0 && totals.skipped().containsKey(Skip.DOMAIN))
      job.say(
          "no row can be used: the formula has no finite value on them, as with the log of a negative number; check the formula");
    if (job.readOptions().key() != null && !totals.skipped().isEmpty()) {
      job.say(
          Display.count(totals.observations(), "row")
              + " used over all keys, "
              + (totals.predicted() > 0 ? Display.count(totals.predicted()) + " predicted, " : "")
              + Display.skipped(totals.skipped()));
    }
    losses.summarise(totals.skipped().keySet(), totals.missed());
  }

  @Override
  public synchronized void close() {
    closed = true;
    timer.dispose();
    console.clearStatus();
  }
}
