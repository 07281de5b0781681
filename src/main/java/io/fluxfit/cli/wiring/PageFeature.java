package io.fluxfit.cli.wiring;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fluxfit.FitterBuilder;
import io.fluxfit.Session;
import io.fluxfit.fit.Event;
import io.fluxfit.view.FitView;
import io.fluxfit.view.Report;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Records a fit's pictures for the live page, and writes them to a report. */
@Command
public final class PageFeature implements Feature {
  @Option(
      names = "--report",
      paramLabel = "FILE.html",
      description = "At the end, write results, outliers and pictures as one web page.")
  private @Nullable Path report;

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  private @Nullable FitView view;
  private @Nullable Report document;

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
    if (report == null) return;
    ParseResult parsed = Objects.requireNonNull(command).commandLine().getParseResult();
    document = new Report(view, CommandProvenance.of(job.options(), parsed));
    builder.observedBy(document.observer());
  }

  /** For a simulated source: the true parameters of each key, in the place of {@code --truth}. */
  public void showTruth(Function<@Nullable String, Map<String, Double>> truth) {
    if (view != null) view.showTruth(truth);
  }

  @Override
  public Flux<Event> events(FitJob job, Flux<Event> events) {
    Path file = report;
    Report content = document;
    if (file == null || content == null) return events;
    Session session = job.session();
    return events.concatWith(
        Mono.fromCallable(() -> write(file, content.html(session)))
            .subscribeOn(Schedulers.boundedElastic())
            .then(Mono.empty()));
  }

  private static Path write(Path file, List<String> pieces) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      for (String piece : pieces) out.write(piece.getBytes(UTF_8));
    }
    return file;
  }
}
