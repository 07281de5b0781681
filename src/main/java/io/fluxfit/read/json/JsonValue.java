package io.fluxfit.read.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.fluxfit.read.cell.RowCells;
import io.fluxfit.read.text.Utf8;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value inside a document, by its place in the bytes. A container is parsed when it is first
 * asked about, and keeps only where its children are, so that a long array costs little memory.
 */
final class JsonValue {
  private final byte[] bytes;
  final int from;
  final int to;
  private int @Nullable [] bounds;
  private int size;
  private final List<String> keys = new ArrayList<>();

  JsonValue(byte[] bytes, int from, int to) {
    this.bytes = bytes;
    this.from = from;
    this.to = to;
  }

  boolean isObject() {
    return bytes[from] == '{';
  }

  boolean isArray() {
    return bytes[from] == '[';
  }

  boolean isScalar() {
    return !isObject() && !isArray();
  }

  int size() throws IOException {
    bounds();
    return size;
  }

  /** An object's name for one of its members. */
  String key(int child) {
    return keys.get(child);
  }

  JsonValue child(int child) throws IOException {
    int[] places = bounds();
    return new JsonValue(bytes, places[2 * child], places[2 * child + 1]);
  }

  private int[] bounds() throws IOException {
    if (bounds != null) return bounds;
    if (isScalar()) return new int[0];
    int[] places = new int[8];
    try (JsonParser parser = JsonFlattener.FACTORY.createParser(bytes, from, to - from)) {
      parser.nextToken();
      for (JsonToken token = next(parser); !token.isStructEnd(); token = next(parser)) {
        if (token == JsonToken.FIELD_NAME) {
          keys.add(parser.currentName().strip());
          continue;
        }
        if (2 * size == places.length) places = Arrays.copyOf(places, 2 * places.length);
        places[2 * size] = from + (int) parser.currentTokenLocation().getByteOffset();
        parser.skipChildren().finishToken();
        places[2 * size++ + 1] = from + (int) parser.currentLocation().getByteOffset();
      }
    }
    bounds = places;
    return places;
  }

  private static JsonToken next(JsonParser parser) throws IOException {
    JsonToken token = parser.nextToken();
    // Jackson takes zero bytes for UTF-16, and then has no places to give.
    if (token == null || parser.currentLocation().getByteOffset() < 0) throw new IOException();
    return token;
  }

  /** What a name with dots reaches from here, or null. */
  @Nullable JsonValue find(String name) throws IOException {
    if (isArray() && (name.isEmpty() || !Utf8.isDigit(name.charAt(0)))) return null;
    for (int child = 0; child < size(); child++) {
      String key = isObject() ? key(child) : Integer.toString(child);
      if (!name.regionMatches(true, 0, key, 0, key.length())) continue;
      if (key.length() == name.length()) return child(child);
      JsonValue inner =
          name.charAt(key.length()) == '.'
              ? child(child).find(name.substring(key.length() + 1))
              : null;
      if (inner != null) return inner;
    }
    return null;
  }

  /** Whether it holds one column: an array of plain values, or an object of them by row number. */
  boolean isColumn() throws IOException {
    if (size() == 0) return isArray();
    return child(0).isScalar()
        && (isArray() || keys.stream().allMatch(key -> key.chars().allMatch(Utf8::isDigit)));
  }

  String text() throws IOException {
    try (JsonParser parser = JsonFlattener.FACTORY.createParser(bytes, from, to - from)) {
      return parser.nextToken() == JsonToken.VALUE_NULL
          ? ""
          : String.valueOf(parser.getText()).strip();
    }
  }

  void putInto(RowCells cells, int slot) throws IOException {
    cells.ensureSlot(slot);
    if (bytes[from] == '-' || Utf8.isDigit(bytes[from])) {
      cells.set(slot, from, to);
      cells.readPlainNumber(slot);
    } else {
      cells.copy(slot, text().getBytes(StandardCharsets.UTF_8));
    }
  }
}
