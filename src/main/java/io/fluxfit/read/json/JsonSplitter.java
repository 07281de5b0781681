package io.fluxfit.read.json;

import io.fluxfit.format.InputException;
import io.fluxfit.read.cell.CellBlock;
import io.fluxfit.read.cell.ColumnSlots;
import io.fluxfit.read.cell.InputLimits;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.read.spi.RowSplitter;
import io.fluxfit.read.text.Utf8;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds where each JSON object starts and ends, so that a broken one costs one row, and one that is
 * half written waits for its rest.
 */
final class JsonSplitter extends RowSplitter {
  static final int MAX_DEPTH = 64;

  private static final int MOST_BYTES_LEFT = 1024;

  /** A longer object that lacks the target is no row, and its thousands of names help nobody. */
  static final int LONGEST_SPARSE_ROW = 1 << 16;

  /** A shape is learned after so many rows that had none, and then after twice as many. */
  private static final int FIRST_PATIENCE = 4;

  private static final int MOST_PATIENCE = 1 << 12;

  private final JsonFlattener fields;
  private final EnvelopeRows envelope;
  private final ColumnSlots names;
  private final int targetSlot;
  private final int longestDocument;

  /** Whether its reader takes blocks. */
  private boolean givesBlocks;

  private @Nullable JsonShape shape;

  /** How far a shape may read, and the rows since one last did. */
  private int shapeLimit;

  private int shapeless;
  private int patience = FIRST_PATIENCE;

  private int innerLines;
  private boolean closed;
  private boolean nested;

  /** While an envelope is open, its end and how far its lines have been counted. */
  private int envelopeEnd;

  private int linesAfterEnvelope;
  private int counted;

  JsonSplitter(ReadRequest request, ColumnSlots names, int longestRow) {
    super(names.size(), longestRow);
    this.names = names;
    fields = new JsonFlattener(names, cells, UnaryOperator.identity());
    envelope = new EnvelopeRows(request, names, cells);
    targetSlot = names.takesAll() ? -1 : names.slot(request.formula().targets().get(0));
    longestDocument = longestRow < InputLimits.MAX_LINE ? longestRow : InputLimits.MAX_DOCUMENT;
  }

  @Override
  public void reset(byte[] source, int from, int to, boolean endsInput) {
    super.reset(source, from, to, endsInput);
    envelope.close();
    boolean worthIt = givesBlocks && !names.takesAll() && to - from >= SHORTEST_FAST_STRETCH;
    shapeLimit = worthIt ? lastEnd('}') : from;
  }

  @Override
  public void expectNumbers(byte[] markOf) {
    givesBlocks = true;
  }

  @Override
  public @Nullable CellBlock nextBlock(int most) {
    if (shape == null || position >= shapeLimit) return null;
    int after = shape.read(bytes, position, shapeLimit, most);
    if (shape.rows() == 0 || isTooLong(after)) return null;
    shapeless = 0;
    if (shape.rows() >= FIRST_PATIENCE) patience = FIRST_PATIENCE;
    cells.clear();
    position = after;
    rowLine = lines + shape.linesBefore;
    lines += shape.rows() * shape.linesPerRow;
    return shape;
  }

  @Override
  public boolean isMidGroup() {
    return envelope.hasNext();
  }

  @Override
  public boolean next() {
    if (envelope.hasNext()) return nextInEnvelope();
    int at = position;
    int line = lines;
    while (true) {
      at = Utf8.skipBom(bytes, at, limit);
      if (at == limit || (limit - at < 3 && bytes[at] < 0 && !last)) break;
      byte c = bytes[at];
      if (Utf8.isBlank(c) || c == ',' || c == '[' || c == ']') {
        if (endsLine(at++)) line++;
        continue;
      }
      rowLine = line;
      innerLines = 0;
      nested = false;
      int end = c == '{' ? objectEnd(at) : Utf8.lineEnd(bytes, at, limit);
      if (!nested) checkLength(end);
      else if (end - position > longestDocument) throw InputLimits.tooLongDocument(longestDocument);
      if (end == limit && !last && !(c == '{' && closed)) return false;
      cells.clear();
      boolean isRow = c == '{' || !Utf8.isRemark(bytes, at, end);
      if (c != '{') cells.reject("the row is not a JSON object");
      else if (!closed) cells.reject("the JSON object is cut off");
      else isRow = readObject(at, end);
      if (envelope.hasNext()) {
        // Its bytes are used up only with its last row.
        envelopeEnd = end;
        linesAfterEnvelope = line + innerLines;
        counted = at;
        return nextInEnvelope();
      }
      position = end;
      line += innerLines;
      lines = line;
      if (isRow) return true;
      at = end;
    }
    // What follows the last object stays unused: a closing bracket moves when an array grows.
    if (at - position > MOST_BYTES_LEFT) {
      position = at;
      lines = line;
    }
    return false;
  }

  /** Reads the object as a row, or opens it as an envelope and returns false. */
  private boolean readObject(int from, int to) {
    // Flattening an envelope would make a column of each of its values.
    boolean opensFirst = nested && (names.takesAll() || to - from > LONGEST_SPARSE_ROW);
    if (opensFirst && envelope.open(bytes, from, to)) return false;
    boolean sampled = opensFirst && to - from > LONGEST_SPARSE_ROW && !envelope.foundOwnValue();
    IntStream.Builder slots =
        to < shapeLimit && ++shapeless > patience ? IntStream.builder() : null;
    fields.slotsRead = slots;
    fields.read(bytes, from, to, sampled && names.takesAll());
    boolean hasTarget = targetSlot >= 0 && cells.has(targetSlot);
    if (slots != null && cells.problem() == null && (hasTarget || !nested)) learnShape(slots, to);
    return hasTarget || opensFirst || !nested || !envelope.open(bytes, from, to);
  }

  private void learnShape(IntStream.Builder slots, int to) {
    shape = JsonShape.of(bytes, position, to, slots.build().toArray(), names.size());
    shapeless = 0;
    patience = Math.min(MOST_PATIENCE, 2 * patience);
  }

  private boolean nextInEnvelope() {
    envelope.next();
    for (; counted < envelope.rowStart(); counted++) if (endsLine(counted)) rowLine++;
    if (!envelope.hasNext()) {
      position = envelopeEnd;
      lines = linesAfterEnvelope;
      envelope.close();
    }
    return true;
  }

  private boolean endsLine(int at) {
    return bytes[at] == '\n' || (bytes[at] == '\r' && at + 1 < limit && bytes[at + 1] != '\n');
  }

  private int objectEnd(int open) {
    byte[] text = bytes;
    int to = limit;
    int depth = 0;
    long arrays = 0;
    closed = false;
    for (int at = open; at < to; at++) {
      byte c = text[at];
      if (c == '"') {
        while (++at < to && (c = text[at]) != '"') {
          if (Utf8.isLineEnd(c)) return at;
          if (c == '\\' && at + 1 < to && !Utf8.isLineEnd(text[at + 1])) at++;
        }
      } else if (c == '{' || c == '[') {
        if (++depth > MAX_DEPTH)
          throw new InputException("JSON is nested more than " + MAX_DEPTH + " levels deep", true);
        nested |= depth > 1;
        arrays = arrays << 1 | (c == '[' ? 1 : 0);
      } else if (c == '}' || c == ']') {
        arrays >>>= 1;
        closed = --depth == 0;
        if (closed) return at + 1;
      } else if (c < ' ' && endsLine(at)) {
        if (at + 1 < to && text[at + 1] == '{' && !awaitsElement(open, at, arrays)) return at;
        innerLines++;
      }
    }
    return to;
  }

  /** An object at the start of a line begins a new row, unless an open array is waiting for it. */
  private boolean awaitsElement(int open, int lineEnd, long arrays) {
    while (lineEnd > open && Utf8.isBlank(bytes[lineEnd])) lineEnd--;
    return (arrays & 1) == 1 && (bytes[lineEnd] == '[' || bytes[lineEnd] == ',');
  }
}
