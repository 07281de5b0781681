package io.fluxfit.write;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import io.fluxfit.fit.Status;
import io.fluxfit.text.Printable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The values of events as JSON. Numbers keep every digit, and what is unknown is null. Jackson's
 * generator takes longer over a step than the fit does, so it gets only text that needs escapes.
 */
final class JsonBuffer extends TextBuffer {
  private static final byte[] NULL = {'n', 'u', 'l', 'l'};

  /** Loaded on first use. */
  private static final class Jackson {
    static final JsonFactory FACTORY =
        new JsonFactoryBuilder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .characterEscapes(new TerminalEscapes())
            .rootValueSeparator((String) null)
            .build();
  }

  static JsonGenerator generator(OutputStream out) throws IOException {
    return Jackson.FACTORY.createGenerator(out);
  }

  /** A member's name, with the mark that comes before it and the colon after. */
  static byte[] label(char before, String name) {
    JsonBuffer label = new JsonBuffer();
    label.name(before, name);
    return label.toBytes();
  }

  private void name(char before, String name) {
    append(before);
    text(name);
    append(':');
  }

  /** Writes a value of any {@link EventField.FieldType}. */
  void value(@Nullable Object value) {
    if (value == null) append(NULL);
    else if (value instanceof Double number) number(number);
    else if (value instanceof Number count) append(count.longValue());
    else if (value instanceof String text) text(text);
    else if (value instanceof Status status) text(status.label());
    else if (value instanceof Boolean flag) appendIfPlain(flag.toString());
    else if (value instanceof double[] numbers) numbers(numbers);
    else if (value instanceof Map<?, ?> map) object(map);
    else if (EventMaps.asList(value) instanceof List<?> items) array(items);
    else append(NULL);
  }

  void number(double value) {
    if (Double.isFinite(value)) append(value);
    else append(NULL);
  }

  private void text(String text) {
    append('"');
    if (!appendIfPlain(text)) append(escaped(text));
    append('"');
  }

  private static byte[] escaped(String text) {
    if (text.chars().noneMatch(JsonBuffer::needsEscape))
      return text.getBytes(StandardCharsets.UTF_8);
    ByteArrayOutputStream quoted = new ByteArrayOutputStream();
    try (JsonGenerator json = generator(quoted)) {
      json.writeString(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Arrays.copyOfRange(quoted.toByteArray(), 1, quoted.size() - 1);
  }

  private static boolean needsEscape(int c) {
    return c == '"' || c == '\\' || Character.isSurrogate((char) c) || Printable.needsEscape(c);
  }

  private void object(Map<?, ?> members) {
    char before = '{';
    for (Map.Entry<?, ?> member : members.entrySet()) {
      name(before, (String) member.getKey());
      value(member.getValue());
      before = ',';
    }
    if (before == '{') append('{');
    append('}');
  }

  private void numbers(double[] numbers) {
    append('[');
    for (int i = 0; i < numbers.length; i++) {
      if (i > 0) append(',');
      number(numbers[i]);
    }
    append(']');
  }

  private void array(List<?> items) {
    append('[');
    for (int i = 0; i < items.size(); i++) {
      if (i > 0) append(',');
      value(items.get(i));
    }
    append(']');
  }
}
