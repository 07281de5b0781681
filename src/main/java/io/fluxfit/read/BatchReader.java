package io.fluxfit.read;

import io.fluxfit.fit.Batch;
import io.fluxfit.format.InputException;
import io.fluxfit.formula.Model;
import io.fluxfit.formula.syntax.Header;
import io.fluxfit.read.source.ByteSource;
import io.fluxfit.read.spi.ReadRequest;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.SynchronousSink;
import reactor.core.scheduler.Schedulers;

/**
 * Reads its sources once, as a flux of batches: in turn, or merged if their rows are parts. {@link
 * io.fluxfit.format.Input} has the contract.
 */
public final class BatchReader implements AutoCloseable {
  private final List<ByteSource> sources;
  private final Model model;

  /** For the sources that are opened once the model is known. */
  private final ReadRequest request;

  private final List<String> columns;

  /** For files that are read in turn, as if they were one. */
  private final RowOrder order;

  /** The marks of the turns so far. */
  private final Map<String, String> reached = new ConcurrentHashMap<>();

  private final BitSet taken = new BitSet();
  private final Set<String> notes = new LinkedHashSet<>();
  private Consumer<String> listener = note -> {};
  private volatile boolean needsUsableRow;
  private volatile @Nullable SourceRows current;
  private volatile @Nullable OrderedRows turn;
  private volatile long bytesBefore;
  private volatile boolean closed;

  /** Blocks until the header and a first row have arrived. */
  public BatchReader(ByteSource source, ReadRequest request) {
    this(List.of(source), request);
  }

  /** The same for several files, whose headers are all checked now. The last may be followed. */
  public BatchReader(List<ByteSource> sources, ReadRequest asked) {
    this.sources = sources;
    order = new RowOrder(asked.options().zone());
    for (ByteSource source : sources) {
      if (sources.size() > 1 && !source.isFile())
        throw new InputException(
            "several sources must all be files, and " + source.name() + " is a pipe");
    }
    if (sources.size() > 1 && asked.options().partial()) {
      model = bindTogether(asked);
      columns = List.of();
    } else {
      SourceRows first = open(sources.get(0), asked);
      current = first;
      model = first.inspected().model();
      columns = first.inspected().columns();
    }
    request = asked.model() != null ? asked : ReadRequest.toFit(model, asked.options());
    try {
      for (int i = 1; i < turns(); i++) open(sources.get(i).again(), request).close();
    } catch (RuntimeException refusal) {
      close();
      throw refusal;
    }
  }

  private SourceRows open(ByteSource source, ReadRequest wanted) {
    return new SourceRows(source, wanted, sources.size() > 1, this::note);
  }

  /** The model for the columns of all the files. */
  private Model bindTogether(ReadRequest asked) {
    Set<String> all = new LinkedHashSet<>();
    Set<String> notNumbers = new HashSet<>();
    for (ByteSource source : sources) {
      if (source.isFollowed())
        throw new InputException(
            "`follow` cannot merge several files; have their writers share one log");
      try (SourceRows file = open(source.again(), asked)) {
        Header known = new Header(List.copyOf(all));
        for (String name : file.inspected().allColumns(asked))
          if (known.findIgnoringCase(name).isEmpty()) all.add(name);
        notNumbers.addAll(file.inspected().notNumbers());
      }
    }
    return asked.bind(List.copyOf(all), notNumbers);
  }

  public Model model() {
    return model;
  }

  /** The first source's columns; for JSON and line protocol, the fields of its first rows. */
  public List<String> columns() {
    return columns;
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

  /** The size of the files, or -1 for a stream or a followed file. */
  public long totalBytes() {
    boolean known = sources.stream().allMatch(source -> source.size() >= 0);
    return known ? sources.stream().mapToLong(ByteSource::size).sum() : -1;
  }

  /** How many of the {@link #totalBytes} have been read. Any thread may ask. */
  public long bytesRead() {
    SourceRows source = current;
    return bytesBefore + (source == null ? 0 : source.inspected().input.bytesRead());
  }

  /** In how many turns the sources are read: one for each, or one for all that are merged. */
  public int turns() {
    return request.options().partial() ? 1 : sources.size();
  }

  private List<ByteSource> sourcesOf(int number) {
    return turns() == 1 ? sources : List.of(sources.get(number));
  }

  /** Another reader for the files of a turn, as they are now. */
  public BatchReader again(int number) {
    return new BatchReader(sourcesOf(number).stream().map(ByteSource::again).toList(), request);
  }

  /** Whether a last line with no line end is likelier cut short than whole. */
  public boolean seemsCut(int number) {
    return SourceRows.seemsCut(sources.get(number));
  }

  /** The rows, but for those that the {@code marks} of earlier runs show to be learned. */
  public Flux<Batch> batches(boolean needsTime, @Nullable Map<String, String> marks) {
    if (marks != null && turns() > 1)
      throw new IllegalStateException("to resume from marks, open each file by itself");
    return inTurns(number -> batches(number, needsTime, marks));
  }

  /** The batches of every turn. The first is begun at once, and each other when its time comes. */
  public Flux<Batch> inTurns(IntFunction<Flux<Batch>> begin) {
    Flux<Batch> first = begin.apply(0);
    if (turns() == 1) return first;
    return first.concatWith(
        Flux.range(1, turns() - 1)
            .concatMap(
                number ->
                    Flux.defer(() -> begin.apply(number)).subscribeOn(Schedulers.boundedElastic()),
                0));
  }

  /** The same for one turn. Call it once the turn before has ended. */
  public Flux<Batch> batches(int number, boolean needsTime, @Nullable Map<String, String> saved) {
    Map<String, String> marks = saved == null ? null : new HashMap<>(saved);
    if (marks != null) marks.putAll(reached);
    Iterator<ByteSource> left = sourcesOf(number).iterator();
    Supplier<@Nullable SourceRows> starter =
        () -> left.hasNext() && !closed ? start(left.next(), needsTime, false, marks) : null;
    ArrayDeque<SourceRows> ready = new ArrayDeque<>();
    // What the first source shows to be wrong is refused at once.
    if (number == 0) Optional.ofNullable(starter.get()).ifPresent(ready::add);
    OrderedRows rows =
        new OrderedRows(
            model,
            request.options(),
            () -> ready.isEmpty() ? starter.get() : ready.remove(),
            marks,
            source -> end(source, marks != null));
    turn = rows;
    Flux<Batch> batches = flux(number, rows::next).doOnComplete(rows::close);
    return number + 1 < turns() ? batches.doOnNext(this::noteMarks) : batches;
  }

  private void noteMarks(Batch batch) {
    Map.Entry<String, String> position = batch.position();
    if (position != null) reached.put(position.getKey(), position.getValue());
    reached.putAll(batch.marks());
  }

  /** The rows of its only source as they stand, with the text of all their columns. */
  public Flux<BatchWithCells> records(boolean needsTime) {
    SourceRows source = start(sources.get(0), needsTime, true, null);
    return flux(
        0,
        () -> {
          BatchWithCells rows = source.next();
          if (rows == null) end(source, false);
          return rows;
        });
  }

  private SourceRows start(
      ByteSource bytes, boolean needsTime, boolean keepsText, @Nullable Map<String, String> marks) {
    try {
      SourceRows source = current;
      if (source == null || !source.source.equals(bytes)) {
        SourceRows opened = open(bytes, request);
        bytesBefore = bytesRead();
        current = opened;
        source = opened;
      }
      // A store knows a row by its time, which then must not depend on the files before it.
      boolean continues = turns() > 1 && marks == null;
      source.start(
          needsTime, keepsText, marks, continues ? order : new RowOrder(request.options().zone()));
      return source;
    } catch (RuntimeException refusal) {
      close();
      throw refusal;
    }
  }

  private void end(SourceRows source, boolean addsToState) {
    String cause = closed ? null : source.conclude();
    source.close();
    if (cause == null || !needsUsableRow || addsToState) return;
    // One month without readings does not spoil the others.
    if (turns() == 1) throw new InputException(cause);
    note(cause);
  }

  private <T> Flux<T> flux(int number, Supplier<@Nullable T> rows) {
    return Flux.defer(
        () ->
            take(number)
                ? Flux.<T>generate(sink -> next(rows, sink))
                    .subscribeOn(Schedulers.boundedElastic())
                    .doOnCancel(this::close)
                : Flux.error(
                    new IllegalStateException("an input can be read once; open it again")));
  }

  private synchronized boolean take(int number) {
    boolean free = !taken.get(number);
    taken.set(number);
    return free;
  }

  private <T> void next(Supplier<@Nullable T> rows, SynchronousSink<T> sink) {
    try {
      T next = rows.get();
      if (next != null) {
        sink.next(next);
        return;
      }
    } catch (RuntimeException failure) {
      // Closing the input breaks a read that is under way, which is no fault of the input.
      if (!closed) {
        close();
        sink.error(failure);
        return;
      }
    }
    sink.complete();
  }

  /** Stops reading, and closes the file or the stream. */
  @Override
  public void close() {
    closed = true;
    SourceRows source = current;
    if (source != null) source.close();
    OrderedRows rows = turn;
    if (rows != null) rows.close();
  }
}
