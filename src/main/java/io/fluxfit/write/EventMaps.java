package io.fluxfit.write;

import io.fluxfit.fit.Event;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Status;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Events as the maps, lists and scalars of their JSON, for any library to write. */
public final class EventMaps {
  private EventMaps() {}

  /** What {@link EventJson} writes. */
  public static Map<String, @Nullable Object> of(Event event) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("type", event.type().label());
    for (EventField<?> field : EventFields.COMMON) fields.put(field.name(), field.valueIn(event));
    for (EventField<?> field : EventFields.of(event.type()))
      fields.put(field.name(), field.valueIn(event));
    if (event instanceof Result result) fields.put("calibration", SavedCalibration.fields(result));
    return object(fields);
  }

  static Map<String, @Nullable Object> object(Map<?, ?> fields) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    fields.forEach((name, value) -> object.put((String) name, plain(value)));
    return object;
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Double number) return Double.isFinite(number) ? number : null;
    if (value instanceof Status status) return status.label();
    if (value instanceof Map<?, ?> map) return object(map);
    Object items = asList(value);
    return items instanceof List<?> list ? list.stream().map(EventMaps::plain).toList() : items;
  }

  /** A range, a row or a matrix as a list, and an empty matrix as null. Other values stay. */
  static @Nullable Object asList(@Nullable Object value) {
    if (value instanceof Range range) return List.of(range.low(), range.high());
    if (value instanceof double[] row) return Arrays.stream(row).boxed().toList();
    if (value instanceof double[][] rows) return rows.length == 0 ? null : Arrays.asList(rows);
    return value;
  }
}
