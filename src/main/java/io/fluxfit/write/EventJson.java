package io.fluxfit.write;

import com.fasterxml.jackson.core.JsonGenerator;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Result;
import io.fluxfit.format.ReadOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Events as JSON objects. */
public final class EventJson {
  private static final byte[] CALIBRATION = JsonBuffer.label(',', "calibration");

  private static final @Nullable Template[] TEMPLATES = new Template[Event.Type.values().length];

  /** One type's fields with their names encoded once, since steps come by the million. */
  private static final class Template {
    final byte[] start;
    final EventField<?>[] fields;
    final byte[][] labels;

    Template(Event.Type type) {
      JsonBuffer json = new JsonBuffer();
      json.append(JsonBuffer.label('{', "type"));
      json.value(type.label());
      start = json.toBytes();
      List<EventField<?>> all = new ArrayList<>(EventFields.COMMON);
      all.addAll(EventFields.of(type));
      fields = all.toArray(new EventField<?>[0]);
      labels = new byte[fields.length][];
      Arrays.setAll(labels, i -> JsonBuffer.label(',', fields[i].name()));
    }
  }

  private EventJson() {}

  /** One event in UTF-8, with no line end. */
  public static byte[] bytes(Event event) {
    return write(event, new JsonBuffer(), null).toBytes();
  }

  /** One event, with no line end. */
  public static String text(Event event) {
    return write(event, new JsonBuffer(), null).toString();
  }

  /** A writer of one object a line. Its results note how their data was read, for predictions. */
  public static EventWriter lines(OutputStream out, ReadOptions reading) {
    JsonBuffer json = new JsonBuffer();
    return new EventWriter() {
      @Override
      public void write(Event event) throws IOException {
        EventJson.write(event, json, reading).endLine(out);
      }

      @Override
      public void flush() throws IOException {
        json.flush(out);
      }
    };
  }

  /** A generator for documents that hold events. Closing it leaves the stream open. */
  public static JsonGenerator generator(OutputStream out) throws IOException {
    return JsonBuffer.generator(out);
  }

  /** Writes one event as an object. */
  public static void write(Event event, JsonGenerator json) throws IOException {
    json.writeRawValue(text(event));
  }

  private static JsonBuffer write(Event event, JsonBuffer json, @Nullable ReadOptions reading) {
    Event.Type type = event.type();
    Template template = TEMPLATES[type.ordinal()];
    if (template == null) template = TEMPLATES[type.ordinal()] = new Template(type);
    json.append(template.start);
    for (int i = 0; i < template.fields.length; i++) {
      json.append(template.labels[i]);
      json.value(template.fields[i].valueIn(event));
    }
    if (type == Event.Type.RESULT) {
      json.append(CALIBRATION);
      json.value(calibration((Result) event, reading));
    }
    json.append('}');
    return json;
  }

  /** What {@link SavedResults} needs for a prediction besides the parameters. */
  private static Map<String, @Nullable Object> calibration(
      Result result, @Nullable ReadOptions reading) {
    Map<String, @Nullable Object> saved = SavedCalibration.fields(result);
    if (reading == null) return saved;
    Map<String, @Nullable Object> read = new LinkedHashMap<>();
    read.put("key", reading.key());
    read.put("time", reading.time());
    read.put("zone", reading.zone().getId());
    read.put("missing", reading.missing());
    read.put("weight", reading.weight());
    read.put("sigma", reading.sigma());
    saved.put("reading", read);
    return saved;
  }

  /** Writes a name with a value of any {@link EventField.FieldType}. */
  public static void field(JsonGenerator json, String name, @Nullable Object value)
      throws IOException {
    JsonBuffer text = new JsonBuffer();
    text.value(value);
    json.writeFieldName(name);
    json.writeRawValue(text.toString());
  }
}
