package io.fluxfit.write;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Status;
import io.fluxfit.format.ReadOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Events as JSON objects. Numbers keep every digit, and what is unknown is null. */
public final class EventJson {
  private static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .characterEscapes(new TerminalEscapes())
          .rootValueSeparator((String) null)
          .build();

  private static final SerializedString TYPE = new SerializedString("type");
  private static final List<SerializedString> STATUSES =
      Stream.of(Status.values()).map(status -> new SerializedString(status.label())).toList();
  private static final List<EncodedEvent> EVENTS =
      Stream.of(Event.Type.values()).map(EncodedEvent::new).toList();

  /** One type's fields with their names encoded once, since steps come by the million. */
  private static final class EncodedEvent {
    final SerializedString label;
    final EventField<?>[] fields;
    final SerializedString[] names;

    EncodedEvent(Event.Type type) {
      label = new SerializedString(type.label());
      fields =
          Stream.concat(EventFields.COMMON.stream(), EventFields.of(type).stream())
              .toArray(EventField<?>[]::new);
      names = new SerializedString[fields.length];
      Arrays.setAll(names, i -> new SerializedString(fields[i].name()));
    }
  }

  /** Copies its digits in one move, where Jackson's writeNumber encodes them one by one. */
  private static final class EncodedDouble extends SerializedString {
    private static final long serialVersionUID = 1;

    EncodedDouble(double value) {
      super(NumberOutput.toString(value, true));
    }

    @Override
    @SuppressWarnings("deprecation") // This getBytes is right for ASCII.
    public int appendUnquotedUTF8(byte[] buffer, int offset) {
      if (offset + _value.length() > buffer.length) return -1;
      _value.getBytes(0, _value.length(), buffer, offset);
      return _value.length();
    }
  }

  private EventJson() {}

  /** One event in UTF-8, with no line end. */
  public static byte[] bytes(Event event) {
    ByteArrayBuilder bytes = new ByteArrayBuilder();
    try (JsonGenerator json = generator(bytes)) {
      write(event, json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** One event, with no line end. */
  public static String text(Event event) {
    return new String(bytes(event), StandardCharsets.UTF_8);
  }

  /** A writer of one object a line. Its results note how their data was read, for predictions. */
  public static EventWriter lines(OutputStream out, ReadOptions reading) throws IOException {
    JsonGenerator json = generator(out);
    return new EventWriter() {
      @Override
      public void write(Event event) throws IOException {
        EventJson.write(event, json, reading);
        json.writeRaw('\n');
      }

      @Override
      public void flush() throws IOException {
        json.flush();
      }
    };
  }

  /** A generator for documents that hold events. Closing it leaves the stream open. */
  public static JsonGenerator generator(OutputStream out) throws IOException {
    return FACTORY.createGenerator(out);
  }

  /** Writes one event as an object. */
  public static void write(Event event, JsonGenerator json) throws IOException {
    write(event, json, null);
  }

  private static void write(Event event, JsonGenerator json, @Nullable ReadOptions reading)
      throws IOException {
    EncodedEvent encoded = EVENTS.get(event.type().ordinal());
    json.writeStartObject();
    json.writeFieldName(TYPE);
    json.writeString(encoded.label);
    for (int i = 0; i < encoded.fields.length; i++) {
      json.writeFieldName(encoded.names[i]);
      value(json, encoded.fields[i].valueIn(event));
    }
    if (event instanceof Result result) calibration(json, result, reading);
    json.writeEndObject();
  }

  /** What {@link SavedResults} needs for a prediction besides the parameters. */
  private static void calibration(JsonGenerator json, Result result, @Nullable ReadOptions reading)
      throws IOException {
    json.writeObjectFieldStart("calibration");
    for (Map.Entry<String, @Nullable Object> saved : SavedCalibration.fields(result).entrySet())
      field(json, saved.getKey(), saved.getValue());
    if (reading != null) {
      json.writeObjectFieldStart("reading");
      field(json, "key", reading.key());
      field(json, "time", reading.time());
      field(json, "zone", reading.zone().getId());
      field(json, "missing", reading.missing());
      field(json, "weight", reading.weight());
      field(json, "sigma", reading.sigma());
      json.writeEndObject();
    }
    json.writeEndObject();
  }

  /** Writes a name with a value of any {@link EventField.FieldType}. */
  public static void field(JsonGenerator json, String name, @Nullable Object value)
      throws IOException {
    json.writeFieldName(name);
    value(json, value);
  }

  private static void value(JsonGenerator json, @Nullable Object value) throws IOException {
    if (value instanceof Double number) number(json, number);
    else if (value instanceof String text) json.writeString(text);
    else if (value instanceof Number count) json.writeNumber(count.longValue());
    else if (value instanceof Status status) json.writeString(STATUSES.get(status.ordinal()));
    else if (value instanceof Boolean flag) json.writeBoolean(flag);
    else if (value == null) json.writeNull();
    else structure(json, value);
  }

  private static void structure(JsonGenerator json, Object value) throws IOException {
    if (value instanceof Map<?, ?> map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        json.writeFieldName((String) entry.getKey());
        Object item = entry.getValue();
        if (item instanceof Double number) number(json, number);
        else value(json, item);
      }
      json.writeEndObject();
    } else if (value instanceof double[] numbers) {
      json.writeStartArray();
      for (double number : numbers) number(json, number);
      json.writeEndArray();
    } else if (EventMaps.asList(value) instanceof List<?> items) {
      json.writeStartArray();
      for (Object item : items) value(json, item);
      json.writeEndArray();
    } else {
      json.writeNull();
    }
  }

  /** Writes null unless the number is finite. */
  static void number(JsonGenerator json, double value) throws IOException {
    if (Double.isFinite(value)) json.writeRawValue(new EncodedDouble(value));
    else json.writeNull();
  }
}
