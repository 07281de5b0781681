package io.fluxfit.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What Kafka's usual serializers make of keys and values. A record does not say which it was. */
final class RecordEncoding {
  /** A Schema Registry's framing: a zero, then the schema's id. */
  private static final int FRAME = 1 + Integer.BYTES;

  private static final String AS_TEXT = "have the producer or a converter write JSON";

  private RecordEncoding() {}

  /** A key as text, with a short, an int or a long in decimals; null if it is neither. */
  static @Nullable String key(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    int size = bytes.length;
    if ((size == Short.BYTES || size == Integer.BYTES || size == Long.BYTES) && isBinary(text))
      return new BigInteger(bytes).toString();
    return text.indexOf('\ufffd') < 0 ? text : null;
  }

  /** Why a key cannot be read, or makes a poor name, with the remedy. */
  static String keyProblem(byte[] bytes) {
    return (isFramed(bytes)
            ? "the record's key has a Schema Registry's framing"
            : "the record's key is neither UTF-8 text nor an integer")
        + "; name a field of the value with `key`";
  }

  /** The value without the framing, where that holds JSON. */
  static byte[] unframed(byte[] value) {
    if (!isFramed(value)) return value;
    byte first = value[FRAME];
    int end = value.length - 1;
    while (end > FRAME && Character.isWhitespace(value[end])) end--;
    byte last = value[end];
    boolean json = (first == '{' && last == '}') || (first == '[' && last == ']');
    return json ? Arrays.copyOfRange(value, FRAME, value.length) : value;
  }

  /** What a value that is not text may be, with the remedy; null for text. */
  static @Nullable String valueProblem(byte[] value) {
    if (isFramed(value))
      return "the value is Avro or Protobuf in a Schema Registry's framing; " + AS_TEXT;
    if (value.length > 0 && (value[0] == '{' || value[0] == '[')) return null;
    return isBinary(new String(value, UTF_8))
        ? "the value is not UTF-8 text; if it is Avro, Protobuf or a binary number, " + AS_TEXT
        : null;
  }

  /** No schema has the id zero. */
  private static boolean isFramed(byte[] bytes) {
    return bytes.length > FRAME
        && bytes[0] == 0
        && (bytes[1] | bytes[2] | bytes[3] | bytes[4]) != 0;
  }

  private static boolean isBinary(String text) {
    for (int i = 0; i < text.length(); i++)
      if (text.charAt(i) < '\t' || text.charAt(i) == '\ufffd') return true;
    return false;
  }
}
