package io.fluxfit.read;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Model;
import io.fluxfit.read.FormatDetector.Supply;
import io.fluxfit.read.cell.ColumnConventions;
import io.fluxfit.read.cell.InputLimits;
import io.fluxfit.read.cell.RowCells;
import io.fluxfit.read.source.ByteQueue;
import io.fluxfit.read.source.Transcoder;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.Format;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.read.spi.RowSplitter;
import io.fluxfit.read.text.Utf8;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads whole messages. For one thread. */
public final class MessageReader {

  /** A name such as {@code probe.t}, which is the field {@code t} of the sender {@code probe}. */
  private record QualifiedName(int slot, String sender, int field) {}

  private final List<QualifiedName> qualified = new ArrayList<>();
  private final ReadRequest request;
  private final List<String> quantities;
  private final ColumnRoles roles;
  private final RowConverter reader;
  private final RowCells single;
  private final RowOrder order;
  private final Map<Format, RowSplitter> splitters = new HashMap<>();
  private final List<Format> formats;
  private @Nullable RowSplitter headerless;

  public MessageReader(Model model, ReadOptions options, boolean needsTime) {
    request = ReadRequest.toContinue(model, options);
    roles = ColumnRoles.live(request, List.of(), needsTime, true);
    quantities = options.partial() ? request.quantities() : model.inReadingOrder().columns();
    if (options.partial()) listQualifiedNames();
    reader = new RowConverter(roles, new ColumnConventions(options, roles.names.size()), true);
    formats = FormatDetector.formats(request);
    order = new RowOrder(options.zone());
    single = new RowCells(roles.names.size());
  }

  private void listQualifiedNames() {
    for (String name : quantities) {
      int slot = roles.names.find(name);
      for (int dot = name.indexOf('.'); dot >= 0 && slot >= 0; dot = name.indexOf('.', dot + 1))
        qualified.add(
            new QualifiedName(
                slot, name.substring(0, dot), roles.names.add(name.substring(dot + 1))));
    }
  }

  /** The names that a bare value may stand for. */
  public List<String> quantities() {
    return quantities;
  }

  /** Says whether the default time is an arrival from a backlog, which tells nothing of age. */
  public void setBehind(boolean backlog) {
    reader.setBehind(backlog);
  }

  /** The fields that it reads: the model's columns, then those that the options name. */
  List<String> names() {
    return roles.names.list();
  }

  /** Sets when later rows were measured if they do not say, in seconds since 1970; else now. */
  public void setDefaultTime(double seconds) {
    reader.setDefaultTime(seconds);
  }

  /** See {@link io.fluxfit.format.MessageDecoder#decode}. */
  public void decode(byte[] message, @Nullable String key, @Nullable String bareName, Batch into) {
    decode(message, key, bareName, List.of(), into);
  }

  /** The same from a sender with these names: in parts, its {@code t} is also {@code NAME.t}. */
  public void decode(
      byte[] message,
      @Nullable String key,
      @Nullable String bareName,
      List<String> sender,
      Batch into) {
    split(message, bareName, cells -> add(cells, key, sender, into));
    order.settle(reader.takeMarks(), into);
  }

  private void add(RowCells cells, @Nullable String key, List<String> sender, Batch into) {
    if (qualified.isEmpty() || cells.problem() != null) {
      reader.add(cells, key, into);
      return;
    }
    List<QualifiedName> own = new ArrayList<>(qualified);
    own.removeIf(
        name -> !cells.has(name.field) || sender.stream().noneMatch(name.sender::equalsIgnoreCase));
    for (QualifiedName name : own) cells.take(name.slot, cells, name.field);
    reader.add(cells, key, into);
    for (QualifiedName name : own) cells.clear(name.slot);
  }

  /** Appends one row, given as text by name. An absent field is missing. */
  public void append(Map<String, String> row, @Nullable String key, Batch into) {
    single.clear();
    for (int slot = 0; slot < roles.names.size(); slot++) {
      String text = row.get(names().get(slot));
      if (text != null) single.copy(slot, text.getBytes(StandardCharsets.UTF_8));
    }
    reader.add(single, key, into);
    order.settle(reader.takeMarks(), into);
  }

  /** Appends a row that is only to be counted, such as a retained message. */
  public void skip(Skip reason, @Nullable String detail, @Nullable String key, Batch into) {
    reader.addSkipped(reason, detail, key, into);
  }

  private void split(byte[] payload, @Nullable String bareName, Consumer<RowCells> each) {
    try {
      byte[] message = asUtf8(payload);
      // Taken for blanks, the zeros of a binary 53 would leave the digit 5.
      if (message.length > 0
          && message[0] >= 0
          && message[0] < ' '
          && !Character.isWhitespace(message[0]))
        throw new IllegalArgumentException("the message is binary, not text");
      int from = Utf8.skipBlank(message, Utf8.skipBom(message, 0, message.length), message.length);
      int to = message.length;
      while (to > from && Utf8.isBlank(message[to - 1])) to--;
      RowSplitter splitter = splitterFor(message, from, to);
      if (splitter != null) {
        drain(splitter, message, from, to, each);
      } else if (!request.options().columns().isEmpty() || Utf8.lineEnd(message, from, to) < to) {
        splitDetected(message, from, to, each);
      } else {
        each.accept(bare(message, from, to, bareName));
      }
    } catch (IllegalArgumentException unreadable) {
      single.clear();
      single.reject(unreadable.getMessage());
      each.accept(single);
    }
  }

  private byte[] asUtf8(byte[] message) {
    if (!Transcoder.isNeeded(request.options().encoding(), message, 0, message.length))
      return message;
    ByteQueue text = new ByteQueue();
    new Transcoder(request.options().encoding()).push(ByteBuffer.wrap(message), true, text);
    return Arrays.copyOfRange(text.bytes(), text.start(), text.end());
  }

  /** The splitter of the format that the message's bytes give away, or that the user has named. */
  private @Nullable RowSplitter splitterFor(byte[] message, int from, int to) {
    for (Format format : formats) {
      if (formats.size() > 1 && !format.startsMessage(message, from, to)) continue;
      RowSplitter known = splitters.get(format);
      Dialect dialect = known == null ? format.dialect(request) : null;
      return dialect == null
          ? known
          : splitters.computeIfAbsent(format, f -> splitter(PivotDialect.of(dialect, request)));
    }
    return null;
  }

  private RowCells bare(byte[] message, int from, int to, @Nullable String name) {
    single.clear();
    single.setBuffer(message);
    int slot = name == null ? roles.columns[roles.columns.length - 1] : roles.names.slot(name);
    boolean quoted = to - from > 1 && message[from] == '"' && message[to - 1] == '"';
    if (slot >= 0) single.set(slot, quoted ? from + 1 : from, quoted ? to - 1 : to);
    return single;
  }

  private void splitDetected(byte[] message, int from, int to, Consumer<RowCells> each) {
    if (headerless != null) {
      headerless.reset(message, from, to, true);
      if (headerless.next() && headerless.cells().problem() == null) {
        drain(headerless, message, from, to, each);
        return;
      }
    }
    Dialect dialect =
        FormatDetector.detect(message, from, to, Supply.ENDED, request, InputLimits.MAX_LINE);
    if (dialect == null) return;
    RowSplitter splitter = splitter(dialect);
    if (!request.options().columns().isEmpty()) headerless = splitter;
    drain(splitter, message, from + dialect.dataOffset(), to, each);
  }

  private RowSplitter splitter(Dialect dialect) {
    return dialect.splitter(roles.names, InputLimits.MAX_LINE);
  }

  private static void drain(
      RowSplitter splitter, byte[] message, int from, int to, Consumer<RowCells> each) {
    splitter.reset(message, from, to, true);
    while (splitter.next()) each.accept(splitter.cells());
  }
}
