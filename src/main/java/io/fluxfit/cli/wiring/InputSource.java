package io.fluxfit.cli.wiring;

import io.fluxfit.Session;
import io.fluxfit.cli.options.FitOptions;
import io.fluxfit.fit.Event;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Model;
import io.fluxfit.read.BatchReader;
import io.fluxfit.read.source.ByteSource;
import io.fluxfit.read.spi.ReadRequest;
import java.nio.file.Path;
import java.util.Map;
import reactor.core.publisher.Flux;

/** A file, a followed file or standard input. */
public final class InputSource implements FitSource {
  private final BatchReader input;

  InputSource(FitJob job) {
    FitOptions options = job.options();
    String name = options.source();
    ReadOptions reading = job.readOptions();
    if (isUrl(name)) {
      throw new IllegalArgumentException(
          "a source is a file, -, http, mqtt[s]://, ws[s]:// or kafka://, not "
              + name.substring(0, name.indexOf(':'))
              + "://");
    }
    ByteSource source;
    if (name.equals(FitOptions.STANDARD_INPUT)) {
      if (options.follow())
        throw new IllegalArgumentException("--follow needs a file; a pipe is followed anyway");
      source = ByteSource.stream(job.process().console().input());
    } else if (options.follow()) {
      source = ByteSource.followed(Path.of(name));
    } else {
      source = ByteSource.file(Path.of(name));
    }
    input = new BatchReader(source, ReadRequest.toFit(job.formula(), reading));
    job.onEnd(input);
  }

  public static boolean isUrl(String source) {
    return source.matches("(?s)[A-Za-z][A-Za-z0-9+.-]+://.*");
  }

  @Override
  public Model model() {
    return input.model();
  }

  @Override
  public Flux<Event> events(FitJob job) {
    input.notes().forEach(job::say);
    Session session = job.session();
    boolean needsTime = job.fitter().settings().needsTime();
    Map<String, String> marks = job.marks();
    return session.events(input.batches(needsTime, marks));
  }

  @Override
  public double progress() {
    long total = input.totalBytes();
    return total > 0 ? Math.min(1, (double) input.bytesRead() / total) : Double.NaN;
  }
}
