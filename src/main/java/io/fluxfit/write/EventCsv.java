package io.fluxfit.write;

import io.fluxfit.fit.Event;
import io.fluxfit.fit.Status;
import io.fluxfit.formula.Model;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Events as one table, with the columns of the chosen types. A cell that does not apply is empty.
 */
public final class EventCsv implements EventWriter {
  private final CsvRows csv;
  private final List<String> parameters;

  /** The fields that make columns, by name. Types of event share a column by sharing a name. */
  private final Map<String, EventField<?>> columns = new LinkedHashMap<>();

  private final Map<Event.Type, Map<String, EventField<?>>> columnsByType =
      new EnumMap<>(Event.Type.class);

  /** Writes the header at once. */
  public EventCsv(OutputStream out, Model model, Set<Event.Type> types) throws IOException {
    csv = new CsvRows(out);
    parameters = model.parameters();
    List<EventField<?>> all = new ArrayList<>(EventFields.COMMON);
    for (Event.Type type : types) all.addAll(columnsOf(type).values());
    all.sort(Comparator.comparing(field -> field.column() >= EventField.TRAILING));
    for (EventField<?> field : all) columns.putIfAbsent(field.name(), field);
    Set<String> taken = new HashSet<>(Set.of("type"));
    for (EventField<?> field : columns.values())
      if (!isPerParameter(field)) taken.add(field.name());
    csv.text("type");
    for (EventField<?> field : columns.values()) {
      if (isPerParameter(field))
        for (String name : parameters) csv.text(heading(field, name, taken));
      else csv.text(field.name());
    }
    csv.endRow();
  }

  private static Map<String, EventField<?>> columnsOf(Event.Type type) {
    List<EventField<?>> sorted = new ArrayList<>(EventFields.of(type));
    sorted.sort(Comparator.comparingInt(EventField::column));
    Map<String, EventField<?>> named = new LinkedHashMap<>();
    for (EventField<?> field : EventFields.COMMON) named.put(field.name(), field);
    for (EventField<?> field : sorted) if (field.column() > 0) named.put(field.name(), field);
    return named;
  }

  private static boolean isPerParameter(EventField<?> field) {
    return field.type() == EventField.FieldType.PER_PARAMETER;
  }

  /** Such as {@code a} or {@code a_stderr}, with {@code param_} in front while that is taken. */
  private static String heading(EventField<?> field, String parameter, Set<String> taken) {
    String name = field.name().equals("params") ? parameter : parameter + "_" + field.name();
    while (!taken.add(name)) name = "param_" + name;
    return name;
  }

  @Override
  public void write(Event event) throws IOException {
    Map<String, EventField<?>> own =
        columnsByType.computeIfAbsent(event.type(), EventCsv::columnsOf);
    csv.text(event.type().label());
    for (EventField<?> column : columns.values()) {
      EventField<?> field = own.get(column.name());
      Object value = field == null ? null : field.valueIn(event);
      if (!isPerParameter(column)) cell(value);
      else
        for (String name : parameters) cell(value instanceof Map<?, ?> map ? map.get(name) : null);
    }
    csv.endRow();
  }

  private void cell(@Nullable Object value) {
    if (value instanceof Double number) csv.number(number);
    else if (value instanceof Number count) csv.count(count.longValue());
    else if (value instanceof Status status) csv.text(status.label());
    else if (value instanceof Boolean flag) csv.flag(flag);
    else if (value == null || value instanceof String) csv.text((String) value);
    else if (value instanceof Map<?, ?> counts)
      csv.count(counts.values().stream().mapToLong(count -> (Long) count).sum());
    else
      csv.text(((List<?>) value).stream().map(String::valueOf).collect(Collectors.joining(" | ")));
  }

  @Override
  public void flush() throws IOException {
    csv.flush();
  }
}
