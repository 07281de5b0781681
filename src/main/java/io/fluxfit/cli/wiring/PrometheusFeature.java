package io.fluxfit.cli.wiring;

import io.fluxfit.cli.options.JobOptions;
import io.fluxfit.fit.Batch;
import io.fluxfit.formula.Model;
import io.fluxfit.formula.syntax.Header;
import io.fluxfit.prometheus.PrometheusSource;
import io.fluxfit.read.BatchWithCells;
import io.fluxfit.read.spi.ReadRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import reactor.core.publisher.Flux;

/** A Prometheus server as the source. */
public final class PrometheusFeature implements Connector {
  @Option(
      names = "--query",
      paramLabel = "NAME=PROMQL",
      description = "A column. Repeatable. Labels are columns too, as in --key instance.")
  private List<String> queries = List.of();

  @Option(
      names = "--since",
      paramLabel = "AGE",
      description = "How far back the history begins. Default: 1d, or where --state left off.")
  private @Nullable Duration since;

  @Option(
      names = "--step",
      paramLabel = "SPAN",
      description = "The time between rows. Default: 1m. A step with no new sample is skipped.")
  private @Nullable Duration step;

  @Option(
      names = "--delay",
      paramLabel = "AGE",
      description =
          "Read a step only at this age, so that late samples are in. Default under --follow or"
              + " --state: one step, from 15s to 5m.")
  private @Nullable Duration delay;

  public static boolean isMeant(JobOptions options) {
    return options.source().matches("(?is)prometheuss?://.*");
  }

  @Override
  public void connect(Job job) {
    JobOptions options = job.options();
    if (isMeant(options))
      options.refuse(
          "is not for Prometheus, whose rows have their time", "--time", "--time-format");
    else options.refuse("needs a prometheus:// source", "--query", "--since", "--step", "--delay");
  }

  @Override
  public @Nullable RowSource open(Job job) {
    if (!isMeant(job.options())) return null;
    PrometheusSource source =
        new PrometheusSource(job.options().source(), job.process().console().environment());
    List<String> names = new ArrayList<>();
    for (String query : queries) {
      String name = query.substring(0, Math.max(0, query.indexOf('=')));
      // Without a name, the first '=' is that of a label matcher or a comparison.
      if (name.isBlank() || name.matches("(?s).*[{<>!].*") || query.startsWith("==", name.length()))
        throw new IllegalArgumentException(
            "--query needs the column's name first, as in y=" + query);
      source.query(name, query.substring(name.length() + 1));
      names.add(name.strip());
    }
    if (since != null) source.since(since);
    if (step != null) source.step(step);
    if (delay != null) source.delay(delay);
    if (job.options().follow()) source.follow();
    // The other fits keep the process up, so no supervisor would start this one again.
    if (job.options().follow() && job.process().hasSeveralFits()) source.waitForServer();
    job.watchOutage(source.notices(job::say)::outage);
    return new ServerSource(source, bind(job.request(), source.columns(), names));
  }

  private static Model bind(ReadRequest request, List<String> columns, List<String> queries) {
    List<String> labels = new ArrayList<>(columns);
    labels.removeAll(queries);
    List<String> known = new ArrayList<>(columns);
    // Where only the time is left, no series was there to show its labels.
    if (labels.size() == 1) {
      List<String> named = new ArrayList<>(request.names());
      named.removeAll(request.binding().names());
      for (String name : named)
        if (new Header(known).findIgnoringCase(name).isEmpty()) known.add(name);
      labels.addAll(known.subList(columns.size(), known.size()));
    }
    return request.bind(known, labels);
  }

  private record ServerSource(PrometheusSource source, Model model) implements RowSource {
    @Override
    public Flux<Batch> batches(Job job) {
      Map<String, String> marks = job.marks();
      if (marks != null) source.resumeFrom(marks);
      return source.batches(job.settings(), job.readOptions());
    }

    @Override
    public List<String> columns() {
      return source.columns();
    }

    @Override
    public Flux<BatchWithCells> records(Job job) {
      return source.batches(job.settings(), job.readOptions(), BatchWithCells::new);
    }
  }
}
