package io.fluxfit.read;

import io.fluxfit.format.InputException;
import io.fluxfit.formula.Model;
import io.fluxfit.read.FormatDetector.Supply;
import io.fluxfit.read.cell.ColumnConventions;
import io.fluxfit.read.cell.ColumnSlots;
import io.fluxfit.read.cell.InputLimits;
import io.fluxfit.read.cell.WeightRule;
import io.fluxfit.read.source.ByteQueue;
import io.fluxfit.read.source.ByteReader;
import io.fluxfit.read.source.ByteSource;
import io.fluxfit.read.source.Decoding;
import io.fluxfit.read.source.FileBookmarks;
import io.fluxfit.read.source.FileBookmarks.FilePosition;
import io.fluxfit.read.source.Liveness;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.read.text.Utf8;
import io.fluxfit.text.Printable;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An open file or stream, and what its head shows: dialect, column types, model and time. */
final class InspectedSource implements AutoCloseable {
  private static final int HEAD = 1 << 18;
  private static final int TAIL = 1 << 12;
  private static final int SAMPLED_CELLS = 2000;
  private static final int FEWEST_SAMPLED_ROWS = 100;

  /** How much of a stream is held back while a date or a number can be read in two ways. */
  private static final int MOST_HELD = 16 << 20;

  private static final int HELD_MILLIS = 2000;

  final ByteSource source;
  final ByteReader input;
  private final ByteQueue head = new ByteQueue();
  private final Dialect dialect;
  private final ColumnSlots names = ColumnSlots.all();
  private final ColumnTypeInference types;
  private final boolean boundByFields;
  private final ReadRequest request;
  private final Consumer<String> notes;
  private final Decoding decoding;
  private final @Nullable InspectedSource previous;
  private List<String> times = List.of();
  private List<String> stamps = List.of();
  private List<String> serials = List.of();
  private @Nullable ColumnConventions conventions;

  /** How many bytes of the source type inference has passed. */
  private long sampled;

  private volatile @Nullable ChunkedReader reader;

  /**
   * Reads up to the first row.
   *
   * @param binds false for one of several files of parts, which has only some of the columns
   * @param previous the file that a rotated log continues
   * @param notes is told what the user should know, perhaps more than once
   */
  InspectedSource(
      ByteSource source,
      ReadRequest asked,
      boolean binds,
      @Nullable InspectedSource previous,
      Consumer<String> notes) {
    ReadRequest wanted = source.isOpenEnded() ? asked : asked.ofRecording();
    this.notes = notes;
    decoding =
        new Decoding(
            wanted.options(),
            wanted.options().columns().isEmpty() ? wanted.anchors() : List.of(),
            notes);
    this.source = source;
    this.previous = previous;
    input = source.open(decoding);
    try {
      dialect = detectDialect(wanted);
      types = new ColumnTypeInference(names, dialect, wanted.options(), InputLimits.MAX_LINE);
      sampleHead();
      boundByFields = wanted.model() == null && dialect.header().isEmpty() && !source.isOpenEnded();
      request = binds ? wanted.bound(bind(wanted)) : wanted;
      if (wanted.model() == null) hint();
    } catch (RuntimeException refusal) {
      input.close();
      throw refusal;
    }
  }

  Model model() {
    return request.boundModel();
  }

  /** The request for the file that continues a rotated log. */
  ReadRequest continuation() {
    return ReadRequest.toContinue(model(), request.options());
  }

  /** For parts: the columns, once those that the request may name have all come or never will. */
  List<String> allColumns(ReadRequest wanted) {
    if (dialect.header().isEmpty() && !source.isOpenEnded()) {
      Set<String> awaited = new HashSet<>(wanted.quantities());
      awaited.removeAll(List.of(Model.ROW, Model.ELAPSED));
      types.skims = true;
      sampleUntil(() -> names.list().containsAll(awaited));
      types.skims = false;
    }
    return columns();
  }

  /** The columns that {@code ~ .} leaves out. */
  List<String> notNumbers() {
    List<String> found = types.notNumbers(input.hasEnded());
    if (dialect.timestampColumn() != null) found.add(dialect.timestampColumn());
    return found;
  }

  List<String> columns() {
    return List.copyOf(names.list());
  }

  private void hint() {
    if (dialect.note() != null) notes.accept(dialect.note());
    FitHints.pooledSeries(request, names.list(), types, this::sampleEnd).forEach(notes);
    FitHints.datesInExponents(request, types.timestampColumns()).forEach(notes);
    if (source.isOpenEnded() && dialect.otherLinesBefore() > 0)
      notes.accept(
          "the table starts on line "
              + (dialect.linesBefore() + 1)
              + "; lines above it are passed over");
  }

  private ColumnTypeInference sampleEnd() {
    ColumnTypeInference end =
        new ColumnTypeInference(
            ColumnSlots.all(), dialect, request.options(), InputLimits.MAX_LINE);
    byte[] bytes = source.lastBytes(TAIL);
    end.read(bytes, Utf8.lineEnd(bytes, 0, bytes.length), bytes.length, true, Integer.MAX_VALUE);
    return end;
  }

  private Dialect detectDialect(ReadRequest wanted) {
    while (true) {
      readMore();
      Dialect continued =
          previous == null
              ? null
              : previous.dialect.continuedIn(
                  head.bytes(), head.start(), head.end(), input.hasEnded());
      if (continued != null) return continued;
      Supply supply =
          input.hasEnded() ? Supply.ENDED : input.isPaused() ? Supply.PAUSED : Supply.MORE;
      Dialect found =
          FormatDetector.detect(
              head.bytes(), head.start(), head.end(), supply, wanted, InputLimits.MAX_LINE);
      if (found != null) return found;
    }
  }

  private void readMore() {
    head.fill(input, Math.max(HEAD, head.size() / 2));
  }

  private void sampleHead() {
    int rows = Math.max(FEWEST_SAMPLED_ROWS, SAMPLED_CELLS / Math.max(2, dialect.header().size()));
    sampled = dialect.dataOffset();
    sampleHeld(rows);
    while (types.rows() == 0 && !input.hasEnded() && sampled < MOST_HELD) {
      InputException failure = types.failure();
      if (failure != null) throw failure;
      // Rows that are all unreadable are better counted than waited out.
      if (sampled > dialect.dataOffset() && !dialect.header().isEmpty()) return;
      readMore();
      sampleHeld(rows);
    }
    InputException failure = types.failure();
    if (failure != null && types.rows() == 0) throw failure;
  }

  private void sampleHeld(int rows) {
    int from = head.start() + (int) sampled;
    sampled += types.read(head.bytes(), from, head.end(), input.hasEnded(), rows) - from;
  }

  /** Samples further rows until the question is answered, or as far as the source allows. */
  private void sampleUntil(BooleanSupplier answered) {
    if (answered.getAsBoolean()) return;
    if (!source.isFile()) {
      sampleHeld(Integer.MAX_VALUE);
      long deadline = System.currentTimeMillis() + HELD_MILLIS;
      while (!answered.getAsBoolean() && !input.hasEnded() && head.size() < MOST_HELD) {
        if (input.isPaused() && !input.resumesWithin(deadline - System.currentTimeMillis())) return;
        readMore();
        sampleHeld(Integer.MAX_VALUE);
      }
      return;
    }
    try (ByteReader again = source.snapshot(decoding)) {
      ByteQueue window = new ByteQueue();
      long passed = 0;
      while (!answered.getAsBoolean() && !again.hasEnded() && types.failure() == null) {
        window.fill(again, Math.max(HEAD, window.size() / 2));
        int known = (int) Math.min(window.size(), sampled - passed);
        int from = window.start() + known;
        int to =
            types.read(window.bytes(), from, window.end(), again.hasEnded(), Integer.MAX_VALUE);
        sampled += to - from;
        passed += to - window.start();
        window.consumeTo(to);
      }
    }
  }

  private Model bind(ReadRequest wanted) {
    // A followed log of parts may go on with any of the columns.
    if (previous != null && wanted.options().partial()) return wanted.boundModel();
    if (!dialect.header().isEmpty()) return bindTo(dialect.header(), wanted);
    if (source.isOpenEnded()) return wanted.bindWithoutHeader();
    if (types.rows() == 0)
      throw new InputException("the input has no row that can be read" + types.firstProblem());
    if (wanted.options().partial()) return bindTo(allColumns(wanted), wanted);
    // A field may be absent from every early row.
    sampleUntil(() -> wanted.isMetBy(names.list()));
    if (!wanted.isMetBy(names.list())) wanted.check(withoutIndices(names.list()));
    return bindTo(names.list(), wanted);
  }

  /** For a refusal: the fields of all the elements of an array, as a formula would name them. */
  private static List<String> withoutIndices(List<String> fields) {
    return fields.stream().map(name -> name.replaceAll("\\.\\d+(?=\\.|$)", "")).distinct().toList();
  }

  private Model bindTo(List<String> columns, ReadRequest wanted) {
    List<String> notNumbers = notNumbers();
    Model model = wanted.bind(columns, notNumbers);
    if (wanted.model() == null && wanted.formula().takesEveryColumn()) {
      WeightRule weight = WeightRule.from(wanted.options());
      if (weight != null && !weight.isColumn()) {
        List<String> read = new ArrayList<>(weight.fields());
        read.retainAll(columns);
        read.removeAll(model.columns());
        if (!read.isEmpty())
          notes.accept("'~ .' leaves out what the weight reads: " + excerpts(read));
      }
      notNumbers.removeAll(new HashSet<>(model.columns()));
      notNumbers.removeAll(types.timestampColumns());
      notNumbers.removeIf(name -> name.equalsIgnoreCase(wanted.options().key()));
      if (!notNumbers.isEmpty() && !dialect.hasTags()) {
        notes.accept("'~ .' leaves out columns without numbers: " + excerpts(notNumbers));
      }
    }
    return model;
  }

  private static String excerpts(List<String> names) {
    return String.join(", ", names.stream().map(Printable::excerpt).toList());
  }

  /** A rotated log keeps the choices of the file before it. */
  private void chooseTimeColumns(boolean needsTime, boolean fingerprinted) {
    TimeColumns choice = new TimeColumns(request, dialect, types, names.list());
    if (previous != null) {
      times = previous.times;
      serials = previous.serials;
      stamps = previous.stamps;
    } else if (needsTime) {
      times = choice.needed();
    } else {
      if (fingerprinted) serials = choice.forSerials();
      if (hasDoubtfulDates(serials)) serials = List.of();
      stamps = choice.forStamps();
      // A pipe is not held back for a time that it can do without: its doubtful dates are NaN.
      if (source.isFile() && hasDoubtfulDates(stamps)) stamps = List.of();
    }
  }

  /** Whether day and month stay open, in a file down to its end. */
  private boolean hasDoubtfulDates(List<String> columns) {
    if (columns.isEmpty()) return false;
    if (source.isFile()) sampleUntil(() -> !types.hasDoubtfulDates(columns.get(0)));
    return types.hasDoubtfulDates(columns.get(0));
  }

  /** Settles all that depends on the columns in use, and starts on the rows. */
  ChunkedReader reader(
      boolean needsTime, boolean keepsText, @Nullable FileBookmarks bookmarks, RowOrder order) {
    chooseTimeColumns(needsTime, bookmarks != null);
    boolean mayArrive =
        source.isOpenEnded() && (needsTime ? times : stamps).contains(Dialect.OWN_TIME);
    ColumnRoles roles =
        new ColumnRoles(request, columns(), times, mayArrive, keepsText ? columns() : List.of());
    roles.stampBy(stamps, serials);
    if (boundByFields && request.options().params().isEmpty()) {
      Set<String> parameters = new HashSet<>(model().parameters());
      parameters.retainAll(new HashSet<>(request.formula().names()));
      parameters.removeAll(new HashSet<>(names.list()));
      roles.names.refuse(parameters);
    }
    ColumnConventions settled = settle(roles);
    // Rows that are timed by their arrival need one, however fast they come.
    Liveness liveness = needsTime && times.isEmpty() ? Liveness.LIVE : source.liveness();
    ChunkedReader started =
        new ChunkedReader(input, head, dialect, roles, settled, source, liveness, order);
    reader = started;
    FilePosition filePosition = null;
    if (bookmarks != null && source.isFile()) {
      try (ByteReader again = source.snapshot(decoding)) {
        filePosition = bookmarks.find(again);
      }
    }
    started.skipToRows(
        filePosition,
        dependsOnOrder(
            needsTime || request.options().zone() instanceof ZoneOffset ? times : stamps));
    return started;
  }

  /** Whether the fit reads a clock that may repeat itself; see {@link RowOrder}. */
  private boolean dependsOnOrder(List<String> timeColumns) {
    List<String> read = new ArrayList<>(model().columns());
    read.addAll(timeColumns);
    boolean zoned = !(request.options().zone() instanceof ZoneOffset);
    if (timeColumns.size() > 1 ? zoned : !types.timestampColumns().containsAll(timeColumns))
      return true;
    return !Collections.disjoint(read, types.clockColumns())
        || (zoned && !Collections.disjoint(read, types.timestampColumns()));
  }

  private ColumnConventions settle(ColumnRoles roles) {
    ColumnConventions earlier = previous == null ? null : previous.conventions;
    if (earlier == null) {
      // A file's last cell may have another prefix than all before it.
      boolean wholly = request.recorded() && types.hasUnits(roles);
      sampleUntil(() -> !wholly && types.doubt(roles) == null);
      String doubt = types.doubt(roles);
      if (doubt != null) throw new InputException(doubt);
    }
    ColumnConventions settled = earlier == null ? types.conventions(roles) : earlier;
    if (earlier == null) types.settleUnits(roles, settled, request.recorded()).forEach(notes);
    conventions = settled;
    return settled;
  }

  @Override
  public void close() {
    ChunkedReader current = reader;
    if (current != null) current.close();
    input.close();
  }
}
