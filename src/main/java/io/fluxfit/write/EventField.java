package io.fluxfit.write;

import io.fluxfit.fit.Event;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One field of an event. Every field is in the JSON and in its OpenAPI schema.
 *
 * @param column its place among its event's CSV columns, from 1; 0 if it has none
 * @param line its line in the text of a result; null if it has none
 * @param description for the schema; may be empty
 */
record EventField<E extends Event>(
    String name,
    FieldType type,
    Function<E, @Nullable Object> getter,
    int column,
    @Nullable TextLine<E> line,
    String description) {

  /** Columns from this place on follow those of all types of event, and so move no other. */
  static final int TRAILING = 100;

  /** What a getter returns. */
  enum FieldType {
    TEXT,
    TEXT_OR_NULL,
    STATUS,
    FLAG,
    COUNT,
    COUNT_OR_NULL,
    /** A double, which is NaN where unknown. */
    NUMBER,
    /** A list of strings; in CSV, one cell. */
    TEXTS,
    /** A double for each parameter's name; in CSV, a column for each. */
    PER_PARAMETER,
    /** A count for each name; in CSV, their sum. */
    COUNTS,
    /** A range for each name. In CSV the names are the parameters, with a column for each end. */
    RANGES,
    /** For each name, a map of value, stderr, low and high; in CSV, a column for each. */
    DERIVED,
    /** Null, or a map of places and times; in CSV, a column for each. */
    REACH,
    /** Null, or a map of value, low and high; in CSV, a column for each. */
    TARGET,
    /** Rows of doubles, or none where unknown. Not for CSV. */
    MATRIX
  }

  /** A labelled line, counted from 1. It is left out where {@code text} gives null. */
  record TextLine<E>(int place, String label, Function<E, @Nullable String> text) {}

  static <E extends Event> EventField<E> field(
      String name, FieldType type, Function<E, @Nullable Object> getter) {
    return new EventField<>(name, type, getter, 0, null, "");
  }

  EventField<E> inCsv(int place) {
    return new EventField<>(name, type, getter, place, line, description);
  }

  EventField<E> inText(int place, String label, Function<E, @Nullable String> text) {
    return new EventField<>(
        name, type, getter, column, new TextLine<>(place, label, text), description);
  }

  EventField<E> describedAs(String text) {
    return new EventField<>(name, type, getter, column, line, text);
  }

  @SuppressWarnings("unchecked") // EventFields.of pairs each type of event with its own fields.
  @Nullable Object valueIn(Event event) {
    return getter.apply((E) event);
  }
}
