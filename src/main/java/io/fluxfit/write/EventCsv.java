package io.fluxfit.write;

import io.fluxfit.fit.Event;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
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
  private static final List<String> REACH_PARTS =
      List.of("at", "low", "high", "above", "time", "time_low", "time_high");

  /**
   * One column of a field.
   *
   * @param path the keys that lead from the field's value to the cell's
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Column(String heading, String... path) {}

  private final CsvRows csv;

  /** The columns of each field, by its name. Types of event share them by sharing a name. */
  private final Map<String, List<Column>> columns = new LinkedHashMap<>();

  /** A field's columns, and the field if the type of event has it. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record FieldColumns(@Nullable EventField<?> field, Column[] columns) {}

  private final Map<Event.Type, FieldColumns[]> cellsByType = new EnumMap<>(Event.Type.class);

  /** Writes the header at once. */
  public EventCsv(OutputStream out, Settings settings, Set<Event.Type> types) throws IOException {
    csv = new CsvRows(out);
    List<EventField<?>> all = new ArrayList<>(EventFields.COMMON);
    for (Event.Type type : types) all.addAll(columnsOf(type).values());
    all.sort(Comparator.comparing(field -> field.column() >= EventField.TRAILING));
    for (EventField<?> field : all)
      columns.computeIfAbsent(field.name(), name -> spread(field, settings));
    Set<String> taken = new HashSet<>(Set.of("type"));
    columns.values().stream()
        .flatMap(List::stream)
        .filter(column -> column.path.length == 0)
        .forEach(column -> taken.add(column.heading));
    csv.text("type");
    for (List<Column> ofField : columns.values())
      for (Column column : ofField)
        csv.text(column.path.length == 0 ? column.heading : unique(column.heading, taken));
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

  private static List<Column> spread(EventField<?> field, Settings settings) {
    Model model = settings.model();
    List<Column> spread = new ArrayList<>();
    switch (field.type()) {
      case PER_PARAMETER -> {
        String suffix = field.name().equals("params") ? "" : "_" + field.name();
        for (String name : model.parameters()) spread.add(new Column(name + suffix, name));
        if (suffix.isEmpty())
          for (String name : model.fixed().keySet()) spread.add(new Column(name, name));
      }
      case RANGES -> {
        for (String name : model.parameters())
          for (String end : List.of("low", "high"))
            spread.add(new Column(heading(name, end), name, end));
      }
      case DERIVED -> {
        for (String name : settings.get(Setting.DERIVE).keySet())
          for (String part : List.of("value", "stderr", "low", "high"))
            spread.add(new Column(heading(name, part), name, part));
      }
      case REACH -> {
        if (settings.find(Setting.REACH) != null)
          for (String part : REACH_PARTS) spread.add(new Column(heading(field.name(), part), part));
      }
      case TARGET -> {
        if (model.solvedTarget() != null)
          for (String part : List.of("value", "low", "high"))
            spread.add(new Column(heading(field.name(), part), part));
      }
      default -> spread.add(new Column(field.name()));
    }
    return spread;
  }

  private static String heading(String name, String part) {
    return part.equals("value") ? name : name + "_" + part;
  }

  /** With {@code param_} in front while a heading is taken. */
  private static String unique(String heading, Set<String> taken) {
    String name = heading;
    while (!taken.add(name)) name = "param_" + name;
    return name;
  }

  @Override
  public void write(Event event) throws IOException {
    Event.Type type = event.type();
    csv.text(type.label());
    for (FieldColumns cells : cellsByType.computeIfAbsent(type, this::cellsOf)) {
      Object value = cells.field == null ? null : cells.field.valueIn(event);
      for (Column column : cells.columns) cell(part(value, column.path));
    }
    csv.endRow();
  }

  private FieldColumns[] cellsOf(Event.Type type) {
    Map<String, EventField<?>> own = columnsOf(type);
    return columns.entrySet().stream()
        .filter(field -> !field.getValue().isEmpty())
        .map(
            field ->
                new FieldColumns(own.get(field.getKey()), field.getValue().toArray(Column[]::new)))
        .toArray(FieldColumns[]::new);
  }

  private static @Nullable Object part(@Nullable Object whole, String[] path) {
    Object value = whole;
    for (String key : path) {
      if (value instanceof Range range) value = key.equals("low") ? range.low() : range.high();
      else value = value instanceof Map<?, ?> map ? map.get(key) : null;
    }
    return value;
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
