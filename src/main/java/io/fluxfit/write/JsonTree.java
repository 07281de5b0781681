package io.fluxfit.write;

import io.fluxfit.format.InputException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * JSON as the maps, lists and scalars that any parser gives, so that reading it needs none of them.
 * What is absent or of another kind reads as empty, NaN or null.
 */
record JsonTree(@Nullable Object value) {
  JsonTree path(String name) {
    return new JsonTree(fields().get(name));
  }

  JsonTree required(String name) {
    if (fields().containsKey(name)) return path(name);
    throw new InputException("a result in it has no '" + name + "'");
  }

  private Map<?, ?> fields() {
    return value instanceof Map<?, ?> map ? map : Map.of();
  }

  List<String> names() {
    return fields().keySet().stream().map(String::valueOf).toList();
  }

  List<JsonTree> items() {
    return value instanceof List<?> list ? list.stream().map(JsonTree::new).toList() : List.of();
  }

  @Nullable String textOrNull() {
    return value instanceof String text ? text : null;
  }

  String text() {
    return value instanceof String text ? text : "";
  }

  List<String> texts() {
    return items().stream().map(JsonTree::text).toList();
  }

  double number() {
    return value instanceof Number number ? number.doubleValue() : Double.NaN;
  }

  double[] numbers() {
    return items().stream().mapToDouble(JsonTree::number).toArray();
  }
}
