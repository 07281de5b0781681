package io.fluxfit.cli.wiring;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fluxfit.FitterBuilder;
import io.fluxfit.Session;
import io.fluxfit.fit.Event;
import io.fluxfit.view.FitView;
import io.fluxfit.view.Report;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Records a fit's pictures for the live page, and writes them to a report. */
@Command
public final class PageFeature implements Feature {
  @Option(
      names = "--report",
      paramLabel = "FILE.html",
      description = "When the fit ends, write its loss surface, path and data as one web page.")
  private @Nullable Path report;

  private @Nullable FitView view;

  @Override
  public void prepare(FitJob job) {
    if (report == null) return;
    // The ending also keeps a slip such as "--report readings.csv" from overwriting data.
    if (!report.toString().matches("(?is).*\\.html?"))
      throw new IllegalArgumentException("--report takes a name that ends in .html, not " + report);
    Path folder = Objects.requireNonNull(report.toAbsolutePath().getParent());
    if (!Files.isDirectory(folder))
      throw new IllegalArgumentException("cannot write " + report + ": there is no such folder");
    if (Files.isDirectory(report) || !Files.isWritable(Files.exists(report) ? report : folder))
      throw new IllegalArgumentException("cannot write " + report + ": it is not a writable file");
  }

  @Override
  public void observe(FitJob job, FitterBuilder builder) {
    if (report == null && !job.process().serves()) return;
    view = job.process().serves() ? SharedServer.of(job.process()).fit(job).view() : new FitView();
    showTruth(key -> job.options().truth());
    builder.observedBy(view.observer()).observedBy(view.fleet().observer());
  }

  /** For a simulated source: the true parameters of each key, in the place of {@code --truth}. */
  public void showTruth(Function<@Nullable String, Map<String, Double>> truth) {
    if (view != null) view.showTruth(truth);
  }

  @Override
  public Flux<Event> events(FitJob job, Flux<Event> events) {
    Path file = report;
    FitView pictures = view;
    if (file == null || pictures == null) return events;
    Session session = job.session();
    return events.concatWith(
        Mono.fromCallable(() -> Files.write(file, Report.html(pictures, session).getBytes(UTF_8)))
            .subscribeOn(Schedulers.boundedElastic())
            .then(Mono.empty()));
  }
}
