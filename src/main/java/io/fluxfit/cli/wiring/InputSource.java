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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** Files, of which the last may be followed, or standard input. */
public final class InputSource implements RowSource {

  private final BatchReader input;
  private final List<String> names;
  private final @Nullable StateFeature state;
  private final boolean isFile;

  /** Whether its rows are those of one table, as they stand. */
  private final boolean keepsText;

  InputSource(Job job) {
    JobOptions options = job.options();
    String name = options.source();
    ReadOptions reading = job.readOptions();
    if (JobOptions.isUrl(name)) {
      throw new IllegalArgumentException(
          "a source is a file, -, http, mqtt[s]://, ws[s]://, kafka:// or prometheus[s]://, not "
              + name.substring(0, name.indexOf(':'))
              + "://");
    }
    names = options.sources();
    boolean piped = name.equals(JobOptions.STANDARD_INPUT);
    if (piped && options.follow())
      throw new IllegalArgumentException("--follow needs a file; a pipe is followed anyway");
    List<ByteSource> sources =
        piped ? List.of(ByteSource.stream(job.process().console().input())) : files(options);
    isFile = sources.get(0).isFile();
    keepsText = sources.size() == 1 && !reading.partial();
    state = options.mixins(StateFeature.class).stream().findAny().orElse(null);
    BatchReader opened = open(job, sources, job.request());
    Model stored = state != null && isFile ? state.inStoredOrder(job, opened.model()) : null;
    if (stored != null) opened.close();
    input = stored == null ? opened : open(job, files(options), ReadRequest.toFit(stored, reading));
  }

  private static List<ByteSource> files(JobOptions options) {
    List<ByteSource> files = new ArrayList<>();
    for (String name : options.sources()) {
      boolean followed = options.follow() && files.size() + 1 == options.sources().size();
      files.add(followed ? ByteSource.followed(Path.of(name)) : ByteSource.file(Path.of(name)));
    }
    return files;
  }

  private static BatchReader open(Job job, List<ByteSource> sources, ReadRequest request) {
    BatchReader reader = new BatchReader(sources, request);
    job.onEnd(reader);
    return reader;
  }

  @Override
  public Model model() {
    return input.model();
  }

  @Override
  public List<String> columns() {
    return keepsText ? input.columns() : List.of();
  }

  @Override
  public Flux<BatchWithCells> records(Job job) {
    if (!keepsText) return RowSource.super.records(job);
    input.onNote(job::say);
    return input.records(job.settings().needsTime());
  }

  @Override
  public Flux<Batch> batches(Job job) {
    input.onNote(job::say);
    // A row that no fit could learn may still be predicted.
    if (!job.request().applied()) input.requireUsableRow();
    return input.inTurns(turn -> batches(job, turn));
  }

  private Flux<Batch> batches(Job job, int turn) {
    UnaryOperator<Flux<Batch>> withoutRepeats =
        state == null
            ? batches -> batches
            : state.withoutRepeats(job, isFile ? new Rereading(job, turn) : null);
    return withoutRepeats.apply(input.batches(turn, job.settings().needsTime(), job.marks()));
  }

  private final class Rereading implements RepeatFilter.Source {
    private final Job job;
    private final int turn;

    Rereading(Job job, int turn) {
      this.turn = turn;
      this.job = job;
    }

    @Override
    public Flux<Batch> reread(Map<String, String> marks) {
      return input.again(turn).batches(job.settings().needsTime(), marks);
    }

    @Override
    public boolean isFollowed() {
      return job.options().follow() && !hasSuccessor();
    }

    @Override
    public boolean hasSuccessor() {
      return turn + 1 < input.turns();
    }

    @Override
    public String prefix() {
      return input.turns() > 1 ? names.get(turn) + " " : "";
    }

    @Override
    public boolean seemsCut() {
      return input.seemsCut(turn);
    }
  }

  @Override
  public double progress() {
    long total = input.totalBytes();
    return total > 0 ? Math.min(1, (double) input.bytesRead() / total) : Double.NaN;
  }
}
