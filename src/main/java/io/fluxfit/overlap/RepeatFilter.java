package io.fluxfit.overlap;

import io.fluxfit.Store;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import io.fluxfit.format.InputException;
import io.fluxfit.formula.Model;
import io.fluxfit.ingest.ColumnOrder;
import io.fluxfit.state.BatchCodec;
import io.fluxfit.state.FingerprintLog;
import io.fluxfit.state.Fingerprints;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/**
 * Stands between a file and a session with a store. It marks the rows that were learned before as
 * {@link Skip#REPEATED}, and has the store remember the others.
 *
 * <p>Whether a row is a repeat depends on the rows around it, and a refusal must come before the
 * first row is learned. So a file is read twice, unless the store has no rows from files.
 */
public final class RepeatFilter {
  /** A file that can be read again. */
  public interface Source {
    /** The rows that it has now, after those that these marks show to be learned. */
    Flux<Batch> reread(Map<String, String> marks);

    /** Whether it is read as it grows, and through rotation. */
    boolean isFollowed();

    /** Whether a last line with no line end is likelier cut short than whole. */
    boolean seemsCut();

    /** What is to stand before a line's number in a refusal. */
    default String prefix() {
      return "";
    }

    /** Whether another file comes after it in the same session. */
    default boolean hasSuccessor() {
      return false;
    }
  }

  private final Store store;
  private final Path directory;
  private final Model model;
  private final ColumnOrder order;
  private final BatchCodec codec;
  private final @Nullable Source source;
  private final Map<String, String> marks;
  private final @Nullable LastLine waiting;
  private boolean waitingIsBrought;

  /** The rows ahead with their verdicts, or null if all are new. */
  private @Nullable FileRows ahead;

  private long cursor;

  /** The source of the latest position, or else a name that no other file has. */
  private String file = UUID.randomUUID().toString();

  /** The line of the latest row; negative before the first. */
  private long line = -1;

  private long latestValues = Fingerprints.HOLE;
  private Mono<Void> saved = Mono.empty();

  /**
   * Compares the file with the store, which it only reads.
   *
   * @param directory where there is room for temporary files
   * @param source null for a pipe, whose rows are compared only if they have times
   * @throws InputException if the file changes a row that was learned
   */
  public RepeatFilter(Store store, Path directory, Model model, @Nullable Source source) {
    this.store = store;
    this.directory = directory;
    this.model = model;
    this.source = source;
    order = new ColumnOrder(model);
    codec = new BatchCodec(model);
    marks = new HashMap<>(store.marks());
    waiting = LastLine.in(marks);
    if (source != null && (waiting != null || !FingerprintLog.isEmpty(store)))
      compare(source, Map.copyOf(marks), null).block();
  }

  /** The source's batches, from where the store's marks say that it goes on. */
  public Flux<Batch> apply(Flux<Batch> batches) {
    Flux<Batch> marked = markAll(batches);
    if (waiting == null) return marked;
    if (!waitingIsBrought) return marked.startWith(awaited(waiting.learn(codec)));
    latestValues = waiting.before();
    return marked.startWith(marking(LastLine.NONE));
  }

  private Flux<Batch> markAll(Flux<Batch> batches) {
    if (source == null) return Flux.defer(() -> pipe(batches));
    if (source.isFollowed()) return batches.concatMap(batch -> follow(source, batch), 0);
    Flux<Batch> marked = batches.concatMapIterable(batch -> withLastLine(mark(batch)), 1);
    if (!source.hasSuccessor()) return marked;
    // The next file is compared with the store, which must hold this one by then.
    return marked
        .concatWith(Mono.fromCallable(() -> awaited(marking(Map.of()))))
        .concatWith(Mono.defer(() -> whenSaved(Mono.<Batch>empty())));
  }

  private Flux<Batch> pipe(Flux<Batch> batches) {
    return whenSaved(Mono.fromCallable(() -> new Stretches(store, this::prints)))
        .flatMapMany(
            stretches ->
                stretches
                    .cut(batches)
                    .concatMapIterable(held -> markHeld(held, stretches.mayRepeat(held)), 1));
  }

  private List<Batch> markHeld(List<Batch> held, boolean mayRepeat) {
    forgetAhead();
    if (mayRepeat) {
      FileRows rows = new FileRows(directory, file);
      for (Batch batch : held) rows.add(batch, prints(batch), 0);
      judge(rows);
    }
    held.forEach(this::mark);
    return held;
  }

  /** Reads the store once all that was passed on is in it, on a thread that may block. */
  private <T> Mono<T> whenSaved(Mono<T> reading) {
    return saved.then(reading.subscribeOn(Schedulers.boundedElastic()));
  }

  /**
   * Reads the rows after these marks, and judges them.
   *
   * @param next the batch that the reading which counts has come to, if that has begun
   */
  private Mono<Void> compare(Source again, Map<String, String> after, @Nullable Batch next) {
    return Mono.defer(
        () -> {
          forgetAhead();
          FileRows rows = new FileRows(directory, file);
          return Flux.defer(() -> again.reread(after))
              .filter(batch -> !(batch.isProvisional() && again.isFollowed()))
              .doOnNext(
                  batch -> {
                    if (next == null) rows.rename(batch);
                    rows.add(batch, prints(batch), next == null ? 0 : next.line(0));
                    Batch.Receipt receipt = batch.receipt();
                    if (receipt != null) receipt.acknowledge(0, 0);
                  })
              // The reading that counts meets the same fault, after the rows before it.
              .onErrorComplete(IllegalArgumentException.class)
              .then(Mono.<Void>fromRunnable(() -> judge(rows)))
              .doOnError(failure -> rows.close());
        });
  }

  private void judge(FileRows rows) {
    if (LastLine.wasLearned(rows, marks))
      rows.rows.flag(0, RowSequence.REPEAT | RowSequence.SETTLED);
    long changed =
        rows.rows.size() == 0 ? Comparison.NONE : Comparison.judge(store, rows, directory);
    if (changed != Comparison.NONE) throw refusal(rows.line(changed), changed);
    waitingIsBrought = waiting != null && waiting.isBroughtBy(rows, codec);
    rows.flagHolesAmidRepeats();
    if (rows.findLastRepeat()) ahead = rows;
    else rows.close();
  }

  private InputException refusal(long changedLine, long row) {
    return new InputException(
        (source == null ? "" : source.prefix())
            + (changedLine > 0 ? "line " + changedLine : "row " + (row + 1))
            + " changes a row of "
            + store
            + ": these rows were already learned, and cannot be unlearned. To fit the corrected"
            + " rows, use another directory; to add the new ones, leave out the old. If all are new"
            + " readings, post them over HTTP");
  }

  private void forgetAhead() {
    if (ahead != null) ahead.close();
    ahead = null;
    cursor = 0;
  }

  /** Compares anew after a rotation, and where a copy of learned rows was still being written. */
  private Mono<Batch> follow(Source followed, Batch batch) {
    Map.Entry<String, String> position = batch.position();
    boolean rotated =
        line >= 0 && (position == null ? batch.line(0) < line : !position.getKey().equals(file));
    boolean outgrown = position != null && ahead != null && ahead.isOutgrown(cursor, batch);
    Mono<Batch> marked = Mono.fromCallable(() -> awaited(mark(batch)));
    if (!rotated && !outgrown) return marked;
    file = position == null ? UUID.randomUUID().toString() : position.getKey();
    // By now the file may have grown to match another's bookmark, and so start further on.
    String own = marks.get(file);
    Map<String, String> after = own == null ? Map.of() : Map.of(file, own);
    return whenSaved(compare(followed, after, batch)).then(marked);
  }

  private Batch awaited(Batch batch) {
    Sinks.Empty<Void> done = Sinks.empty();
    Batch.Receipt receipt = batch.receipt();
    batch.setReceipt(
        (accepted, skipped) -> {
          if (receipt != null) receipt.acknowledge(accepted, skipped);
          done.tryEmitEmpty();
        });
    saved = done.asMono();
    return batch;
  }

  private Batch mark(Batch batch) {
    Map.Entry<String, String> position = batch.position();
    if (position != null) {
      marks.put(position.getKey(), position.getValue());
      file = position.getKey();
    }
    batch.setFile(file);
    if (batch.size() == 0) return batch;
    line = batch.line(batch.size() - 1);
    FileRows verdicts = ahead;
    Fingerprints prints = prints(batch);
    if (!batch.isProvisional()) latestValues = prints.values(batch.size() - 1);
    if (verdicts == null) return batch;
    for (int row = 0; row < batch.size(); row++)
      if (verdicts.isRepeat(cursor++, prints, row)) batch.skip(row, Skip.REPEATED);
    if (!verdicts.hasRepeatsFrom(cursor)) forgetAhead();
    return batch;
  }

  /** Saves a provisional row aside, since nothing is saved after it. */
  private List<Batch> withLastLine(Batch batch) {
    if (!batch.isProvisional() || source == null) return List.of(batch);
    Fingerprints prints = prints(batch);
    if (batch.size() != 1 || source.seemsCut() || prints.values(0) == Fingerprints.HOLE)
      return List.of(source.hasSuccessor() ? forGood(batch) : batch);
    Batch aside = marking(LastLine.of(batch, prints, latestValues, codec).marks());
    // A successor begins by learning the row that waits.
    return source.hasSuccessor() ? List.of(aside) : List.of(aside, batch);
  }

  private Batch forGood(Batch provisional) {
    Batch batch = new Batch(provisional.columnCount(), provisional.size());
    batch.append(provisional);
    batch.setFile(file);
    return batch;
  }

  private Batch marking(Map<String, String> changes) {
    Batch empty = new Batch(model.columns().size(), 0);
    empty.setArrival(0);
    empty.setMarks(changes);
    return empty;
  }

  private Fingerprints prints(Batch batch) {
    return new Fingerprints(batch, model, order);
  }
}
