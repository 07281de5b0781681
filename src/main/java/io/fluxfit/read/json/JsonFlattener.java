package io.fluxfit.read.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.fluxfit.read.cell.ColumnSlots;
import io.fluxfit.read.cell.RowCells;
import io.fluxfit.text.Printable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Picks the wanted fields out of one JSON object. Nested ones are named with dots. */
final class JsonFlattener {
  private static final int MOST_PATH_CHARACTERS = 1 << 21;
  private static final int LONGEST_PATH = 1024;
  private static final int FEW_ELEMENTS = 3;
  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES)
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .build();

  /** A place in the objects seen so far, which remembers its slot. */
  private static final class FieldPath {
    static final int NOT_ASKED = -2;

    final String name;
    final Map<String, FieldPath> members = new HashMap<>();
    int slot = NOT_ASKED;
    boolean exact;

    FieldPath(String name) {
      this.name = name;
    }
  }

  private final ColumnSlots names;
  private final RowCells cells;
  private final UnaryOperator<String> spelling;
  private final FieldPath root = new FieldPath("");
  private int remembered;
  private @Nullable JsonParser reused;

  private boolean brief;

  /** While it is set, it gets the slot of each value that is read, or -1. */
  IntStream.@Nullable Builder slotsRead;

  /** {@code spelling} gives the column's name for a field's. */
  JsonFlattener(ColumnSlots names, RowCells cells, UnaryOperator<String> spelling) {
    this.spelling = spelling;
    this.names = names;
    this.cells = cells;
  }

  /** With {@code sampled}, only the first few elements of an array have names. */
  void read(byte[] bytes, int from, int to, boolean sampled) {
    brief = sampled;
    if (remembered > MOST_PATH_CHARACTERS) {
      root.members.clear();
      remembered = 0;
    }
    JsonParser parser = reused;
    reused = null;
    try {
      if (parser == null) parser = FACTORY.createNonBlockingByteArrayParser();
      ByteArrayFeeder feeder = (ByteArrayFeeder) parser.getNonBlockingInputFeeder();
      feeder.feedInput(bytes, from, to);
      value(parser, parser.nextToken(), root);
      if (feeder.needMoreInput()) reused = parser;
    } catch (JsonProcessingException broken) {
      cells.reject("the JSON is broken: " + summary(broken.getOriginalMessage()));
    } catch (IOException broken) {
      cells.reject("the JSON is broken");
    }
  }

  private static String summary(String message) {
    String first = message.split(":| \\(|\\R", 2)[0];
    return Printable.of(first.substring(0, Math.min(first.length(), 80)));
  }

  private void value(JsonParser parser, @Nullable JsonToken token, FieldPath path)
      throws IOException {
    if (token == null || token == JsonToken.NOT_AVAILABLE) throw new IOException();
    if (token == JsonToken.START_OBJECT) {
      while ((token = parser.nextToken()) == JsonToken.FIELD_NAME) {
        FieldPath member = member(path, parser.currentName());
        value(parser, parser.nextToken(), member);
      }
      if (token != JsonToken.END_OBJECT) throw new IOException();
    } else if (token == JsonToken.START_ARRAY) {
      for (int index = 0; (token = parser.nextToken()) != JsonToken.END_ARRAY; index++)
        value(
            parser,
            token,
            member(path, Integer.toString(brief ? Math.min(index, FEW_ELEMENTS) : index)));
    } else {
      keep(parser, token, path);
    }
  }

  private FieldPath member(FieldPath parent, String name) {
    FieldPath member = parent.members.get(name);
    if (member != null) return member;
    String full = parent == root ? name.strip() : parent.name + "." + name.strip();
    member = new FieldPath(full.substring(0, Math.min(full.length(), LONGEST_PATH)));
    if (remembered <= MOST_PATH_CHARACTERS) {
      parent.members.put(name, member);
      remembered += 64 + full.length();
    }
    return member;
  }

  private void keep(JsonParser parser, JsonToken token, FieldPath path) throws IOException {
    if (path.slot == FieldPath.NOT_ASKED) {
      String column = spelling.apply(path.name);
      path.slot = names.slot(column);
      path.exact = path.slot == names.find(column);
      cells.ensureSlot(path.slot);
    }
    int slot = path.slot;
    if (slotsRead != null) slotsRead.add(slot);
    if (slot < 0 || (!path.exact && cells.has(slot))) return;
    if (token == JsonToken.VALUE_NULL) {
      cells.startCopy(slot, 0);
      return;
    }
    char[] text = parser.getTextCharacters();
    int from = parser.getTextOffset();
    int to = from + parser.getTextLength();
    while (from < to && text[from] <= ' ') from++;
    while (to > from && text[to - 1] <= ' ') to--;
    cells.startCopy(slot, to - from);
    for (int at = from; at < to; at++) {
      if (text[at] > 0x7F) {
        cells.copy(slot, new String(text, from, to - from).getBytes(StandardCharsets.UTF_8));
        return;
      }
      cells.append(slot, (byte) text[at]);
    }
    if (token.isNumeric()) cells.readPlainNumber(slot);
  }
}
