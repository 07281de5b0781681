package io.fluxfit.read.json;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the tables inside a document that have one column, which may be named with its path. */
final class EnvelopeSearch {
  /**
   * Rows inside a document.
   *
   * @param path the names that lead to it, each with a dot; arrays add none
   * @param prefix as much of the path as the formula spells out
   * @param items the array of rows, or the column that was looked for
   * @param columns the arrays that hold a value for each row, by name; empty if the items are rows
   * @param header the names of the values, where each row is an array
   * @param shared the values around it that the fit reads, by name
   */
  record InnerTable(
      String path,
      String prefix,
      JsonValue items,
      Map<String, JsonValue> columns,
      List<String> header,
      Map<String, JsonValue> shared) {}

  final List<InnerTable> tables = new ArrayList<>();
  private final String column;
  private final List<String> read;

  EnvelopeSearch(String column, List<String> read) {
    this.column = column;
    this.read = read;
  }

  /** The ends of a path, from the whole of it to none. */
  static List<String> prefixes(String path) {
    List<String> prefixes = new ArrayList<>(List.of(path));
    for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1))
      prefixes.add(path.substring(dot + 1));
    return prefixes;
  }

  private static @Nullable String within(String prefix, String name) {
    return name.regionMatches(true, 0, prefix, 0, prefix.length())
        ? name.substring(prefix.length())
        : null;
  }

  void search(JsonValue value, String path, Map<String, JsonValue> around) throws IOException {
    if (value.isArray()) searchArray(value, path, around);
    else if (value.isObject()) searchObject(value, path, around);
  }

  private void searchArray(JsonValue array, String path, Map<String, JsonValue> around)
      throws IOException {
    for (int i = 0; i < array.size(); i++) {
      JsonValue item = array.child(i);
      if (!item.isObject()) continue;
      for (String prefix : prefixes(path)) {
        String name = within(prefix, column);
        JsonValue cell = name == null ? null : item.find(name);
        if (cell == null || !cell.isScalar()) continue;
        tables.add(new InnerTable(path, prefix, array, Map.of(), List.of(), around));
        return;
      }
    }
    for (int i = 0; i < array.size(); i++) search(array.child(i), path, around);
  }

  private void searchObject(JsonValue object, String path, Map<String, JsonValue> around)
      throws IOException {
    Map<String, JsonValue> shared = new LinkedHashMap<>(around);
    for (String wanted : read) {
      for (String prefix : prefixes(path)) {
        String name = within(prefix, wanted);
        JsonValue value = name == null ? null : object.find(name);
        if (value != null && (value.isScalar() || value.isColumn())) shared.put(wanted, value);
      }
    }
    Map<String, JsonValue> members = new LinkedHashMap<>();
    for (int i = 0; i < object.size(); i++) {
      if (!object.child(i).isScalar()) members.put(object.key(i), object.child(i));
    }
    for (String prefix : prefixes(path)) {
      String name = within(prefix, column);
      InnerTable table = name == null ? null : tableOf(members, name, path, prefix, shared);
      if (table == null) continue;
      tables.add(table);
      return;
    }
    for (Map.Entry<String, JsonValue> member : members.entrySet())
      search(member.getValue(), path + member.getKey() + ".", shared);
  }

  /**
   * The table whose columns are these members, or that has its names in one and rows in another.
   */
  private static @Nullable InnerTable tableOf(
      Map<String, JsonValue> members,
      String name,
      String path,
      String prefix,
      Map<String, JsonValue> shared)
      throws IOException {
    Map<String, JsonValue> columns = new LinkedHashMap<>();
    JsonValue found = null;
    for (Map.Entry<String, JsonValue> member : members.entrySet()) {
      if (!member.getValue().isColumn()) continue;
      columns.put(member.getKey(), member.getValue());
      if (member.getKey().equalsIgnoreCase(name)) found = member.getValue();
    }
    if (found != null) return new InnerTable(path, prefix, found, columns, List.of(), shared);
    for (JsonValue rows : members.values()) {
      if (!rows.isArray() || rows.size() == 0 || !rows.child(0).isArray()) continue;
      for (JsonValue names : columns.values()) {
        if (names.size() != rows.child(0).size()) continue;
        List<String> header = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) header.add(names.child(i).text());
        if (header.stream().anyMatch(name::equalsIgnoreCase))
          return new InnerTable(path, prefix, rows, Map.of(), header, shared);
      }
    }
    return null;
  }
}
