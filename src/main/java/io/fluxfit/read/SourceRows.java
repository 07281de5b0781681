package io.fluxfit.read;

import io.fluxfit.format.InputException;
import io.fluxfit.formula.syntax.FormulaException;
import io.fluxfit.read.source.ByteSource;
import io.fluxfit.read.source.FileBookmarks;
import io.fluxfit.read.spi.ReadRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows of one source as they stand in it. A followed log is one file after another. */
final class SourceRows implements AutoCloseable {
  /** A writer that buffers leaves a file at a multiple of this, in the middle of a line. */
  private static final int WRITE_BUFFER = 1024;

  final ByteSource source;

  /** The name that messages give it, where there are several sources. */
  final @Nullable String origin;

  private final Consumer<String> notes;
  private volatile InspectedSource current;
  private volatile boolean closed;
  private @Nullable ChunkedReader reader;

  /** The columns of a followed log's first file, and their places in the present one if others. */
  private final List<String> firstColumns;

  private int @Nullable [] moved;
  private Supplier<ChunkedReader> starter =
      () -> {
        throw new IllegalStateException("not started");
      };

  /** Blocks until the header and a first row have arrived. */
  SourceRows(
      ByteSource source, ReadRequest request, boolean oneOfSeveral, Consumer<String> listener) {
    this.source = source;
    origin = oneOfSeveral ? source.name() : null;
    notes = note -> listener.accept(oneOfSeveral ? source.name() + ": " + note : note);
    boolean binds = !(oneOfSeveral && request.options().partial());
    current =
        naming(
            () -> new InspectedSource(source, request, binds, null, notes),
            binds ? "; `join` or `average` lines up files that have different columns" : "");
    firstColumns = current.columns();
  }

  InspectedSource inspected() {
    return current;
  }

  static boolean seemsCut(ByteSource file) {
    return file.size() % WRITE_BUFFER == 0;
  }

  /** Has a refusal name the file, where there are several. */
  private <T> T naming(Supplier<T> reading, String remedy) {
    try {
      return reading.get();
    } catch (IllegalArgumentException refusal) {
      if (origin == null || String.valueOf(refusal.getMessage()).contains(origin + ":"))
        throw refusal;
      InputException named =
          new InputException(
              origin
                  + ": "
                  + refusal.getMessage()
                  + (refusal instanceof FormulaException ? remedy : ""));
      named.initCause(refusal);
      throw named;
    }
  }

  /** Settles how the columns in use are read. Call it once, before {@link #next}. */
  void start(
      boolean needsTime, boolean keepsText, @Nullable Map<String, String> marks, RowOrder order) {
    FileBookmarks bookmarks = marks == null ? null : new FileBookmarks(marks);
    starter = () -> current.reader(needsTime, keepsText, bookmarks, order);
    reader = naming(starter, "");
  }

  /** The next rows, or null at the end. It blocks while a live source is silent. */
  @Nullable BatchWithCells next() {
    return naming(() -> Optional.ofNullable(read()), "").orElse(null);
  }

  private @Nullable BatchWithCells read() {
    BatchWithCells rows = Objects.requireNonNull(reader).next();
    while (rows == null && source.isFollowed() && !closed) {
      current.close();
      current = new InspectedSource(source, current.continuation(), true, current, notes);
      List<String> columns = current.columns();
      moved =
          columns.equals(firstColumns)
              ? null
              : firstColumns.stream().mapToInt(columns::indexOf).toArray();
      reader = starter.get();
      rows = reader.next();
    }
    int[] places = moved;
    if (rows == null || places == null) return rows;
    return new BatchWithCells(
        rows.batch(), rows.cells().stream().map(cells -> pick(cells, places)).toList());
  }

  private static List<String> pick(List<String> cells, int[] places) {
    List<String> picked = new ArrayList<>();
    for (int place : places) picked.add(place >= 0 && place < cells.size() ? cells.get(place) : "");
    return picked;
  }

  /** Says which lines were read, and returns why none could be used, if so. */
  @Nullable String conclude() {
    ReadingReport report = Objects.requireNonNull(reader).report;
    String extent = report.extent();
    if (extent != null) notes.accept(extent);
    String cause = report.noUsableRow();
    return cause == null || origin == null ? cause : origin + ": " + cause;
  }

  void note(String note) {
    notes.accept(note);
  }

  @Override
  public void close() {
    closed = true;
    source.stop();
    current.close();
  }
}
