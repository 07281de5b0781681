package io.fluxfit.read;

import io.fluxfit.fit.Batch;
import io.fluxfit.format.InputException;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Model;
import io.fluxfit.read.source.ByteSource;
import io.fluxfit.read.source.FileBookmarks;
import io.fluxfit.read.spi.ReadRequest;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.SynchronousSink;
import reactor.core.scheduler.Schedulers;

/** Reads a source once, as a flux of batches. {@link io.fluxfit.format.Input} has the contract. */
public final class BatchReader implements AutoCloseable {

  private final Model model;
  private final ReadOptions options;
  private final AtomicBoolean taken = new AtomicBoolean();
  private final Set<String> notes = new LinkedHashSet<>();
  private Consumer<String> listener = note -> {};
  private volatile boolean needsUsableRow;
  private volatile InspectedSource current;
  private volatile boolean closed;

  /** Blocks until the header and a first row have arrived. */
  public BatchReader(ByteSource source, ReadRequest request) {
    current = new InspectedSource(source, request, null, this::note);
    model = current.model();
    options = request.options();
  }

  public Model model() {
    return model;
  }

  /** The input's columns; for JSON and line protocol, the fields of its first rows. */
  public List<String> columns() {
    return current.columns();
  }

  /** What the user should know about how the input is read, such as columns left out. */
  public synchronized List<String> notes() {
    return List.copyOf(notes);
  }

  /** Gives the {@link #notes} so far to {@code say}, and later ones as they arise. */
  public synchronized void onNote(Consumer<String> say) {
    listener = say;
    notes.forEach(say);
  }

  private synchronized void note(String note) {
    if (notes.add(note)) listener.accept(note);
  }

  /** Makes the rows end in an error if none can be used, unless they add to saved state. */
  public void requireUsableRow() {
    needsUsableRow = true;
  }

  /** The size of the file, or -1 for a stream or a followed file. */
  public long totalBytes() {
    return current.source.size();
  }

  /** How many of the {@link #totalBytes} have been read. Any thread may ask. */
  public long bytesRead() {
    return current.input.bytesRead();
  }

  /** The rows, but for those that the {@code marks} of earlier runs show to be learned. */
  public Flux<Batch> batches(boolean needsTime, @Nullable Map<String, String> marks) {
    return read(needsTime, false, marks == null ? null : new FileBookmarks(marks))
        .map(BatchWithCells::batch);
  }

  /** The rows, with the text of all their columns. */
  public Flux<BatchWithCells> records(boolean needsTime) {
    return read(needsTime, true, null);
  }

  private Flux<BatchWithCells> read(
      boolean needsTime, boolean keepsText, @Nullable FileBookmarks marks) {
    BatchCursor cursor;
    try {
      cursor = new BatchCursor(needsTime, keepsText, marks);
    } catch (RuntimeException refusal) {
      close();
      throw refusal;
    }
    return Flux.defer(
        () ->
            taken.getAndSet(true)
                ? Flux.error(new IllegalStateException("an input can be read once; open it again"))
                : Flux.generate(cursor::next)
                    .subscribeOn(Schedulers.boundedElastic())
                    .doOnCancel(this::close));
  }

  /** Reads one file after another; only a followed file has more than one. */
  private final class BatchCursor {
    private final boolean needsTime;
    private final boolean keepsText;
    private final @Nullable FileBookmarks marks;
    private ChunkedReader reader;

    BatchCursor(boolean needsTime, boolean keepsText, @Nullable FileBookmarks marks) {
      this.needsTime = needsTime;
      this.keepsText = keepsText;
      this.marks = marks;
      reader = current.reader(needsTime, keepsText, marks);
    }

    private void report(ReadingReport report) {
      String extent = report.extent();
      if (extent != null) note(extent);
      String cause = report.noUsableRow();
      if (cause != null && needsUsableRow && marks == null) throw new InputException(cause);
    }

    void next(SynchronousSink<BatchWithCells> sink) {
      try {
        BatchWithCells rows = reader.next();
        while (rows == null && current.source.isFollowed() && !closed) {
          current.close();
          current =
              new InspectedSource(
                  current.source,
                  ReadRequest.toContinue(model, options),
                  current,
                  BatchReader.this::note);
          reader = current.reader(needsTime, keepsText, marks);
          rows = reader.next();
        }
        if (rows != null) {
          sink.next(rows);
          return;
        }
        if (!closed) report(reader.report);
      } catch (RuntimeException failure) {
        // Closing the input breaks a read that is under way, which is no fault of the input.
        if (!closed) {
          close();
          sink.error(failure);
          return;
        }
      }
      close();
      sink.complete();
    }
  }

  /** Stops reading, and closes the file or the stream. */
  @Override
  public void close() {
    closed = true;
    current.source.stop();
    current.close();
  }
}
