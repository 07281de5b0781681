package io.fluxfit.cli.wiring;

import io.fluxfit.cli.options.JobOptions;
import io.fluxfit.fit.Batch;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Model;
import io.fluxfit.overlap.RepeatFilter;
import io.fluxfit.read.BatchReader;
import io.fluxfit.read.BatchWithCells;
import io.fluxfit.read.source.ByteSource;
import io.fluxfit.read.spi.ReadRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** A file, a followed file or standard input. */
public final class InputSource implements RowSource {
  /** A writer that buffers leaves a file at a multiple of this, in the middle of a line. */
  private static final int WRITE_BUFFER = 1024;

  private final BatchReader input;
  private final ReadRequest request;
  private final @Nullable StateFeature state;
  private final boolean isFile;

  InputSource(Job job) {
    JobOptions options = job.options();
    String name = options.source();
    ReadOptions reading = job.readOptions();
    if (isUrl(name)) {
      throw new IllegalArgumentException(
          "a source is a file, -, http, mqtt[s]://, ws[s]://, kafka:// or prometheus[s]://, not "
              + name.substring(0, name.indexOf(':'))
              + "://");
    }
    ByteSource source;
    if (name.equals(JobOptions.STANDARD_INPUT)) {
      if (options.follow())
        throw new IllegalArgumentException("--follow needs a file; a pipe is followed anyway");
      source = ByteSource.stream(job.process().console().input());
    } else {
      source = file(options);
    }
    isFile = source.isFile();
    state = options.mixins(StateFeature.class).stream().findAny().orElse(null);
    ReadRequest asWritten = job.request();
    BatchReader opened = open(job, source, asWritten);
    Model stored = state != null && isFile ? state.inStoredOrder(job, opened.model()) : null;
    if (stored != null) opened.close();
    request = stored == null ? asWritten : ReadRequest.toFit(stored, reading);
    input = stored == null ? opened : open(job, file(options), request);
  }

  private static ByteSource file(JobOptions options) {
    Path path = Path.of(options.source());
    return options.follow() ? ByteSource.followed(path) : ByteSource.file(path);
  }

  private static BatchReader open(Job job, ByteSource source, ReadRequest request) {
    BatchReader reader = new BatchReader(source, request);
    job.onEnd(reader);
    return reader;
  }

  public static boolean isUrl(String source) {
    return source.matches("(?s)[A-Za-z][A-Za-z0-9+.-]+://.*");
  }

  @Override
  public Model model() {
    return input.model();
  }

  @Override
  public List<String> columns() {
    return input.columns();
  }

  @Override
  public Flux<BatchWithCells> records(Job job) {
    input.onNote(job::say);
    return input.records(job.settings().needsTime());
  }

  @Override
  public Flux<Batch> batches(Job job) {
    input.onNote(job::say);
    input.requireUsableRow();
    UnaryOperator<Flux<Batch>> withoutRepeats =
        state == null
            ? batches -> batches
            : state.withoutRepeats(job, isFile ? new Rereading(job) : null);
    return withoutRepeats.apply(input.batches(job.settings().needsTime(), job.marks()));
  }

  private final class Rereading implements RepeatFilter.Source {
    private final Job job;

    Rereading(Job job) {
      this.job = job;
    }

    @Override
    public Flux<Batch> reread(Map<String, String> marks) {
      ByteSource file = ByteSource.file(Path.of(job.options().source()));
      return new BatchReader(file, request).batches(job.settings().needsTime(), marks);
    }

    @Override
    public boolean isFollowed() {
      return job.options().follow();
    }

    @Override
    public boolean seemsCut() {
      return input.totalBytes() % WRITE_BUFFER == 0;
    }
  }

  @Override
  public double progress() {
    long total = input.totalBytes();
    return total > 0 ? Math.min(1, (double) input.bytesRead() / total) : Double.NaN;
  }
}
