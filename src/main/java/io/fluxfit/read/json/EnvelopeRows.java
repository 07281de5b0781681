package io.fluxfit.read.json;

import io.fluxfit.format.InputException;
import io.fluxfit.read.cell.ColumnSlots;
import io.fluxfit.read.cell.RowCells;
import io.fluxfit.read.json.EnvelopeSearch.InnerTable;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.read.text.Utf8;
import io.fluxfit.text.Printable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Steps through the rows inside one JSON object that is not a row itself. */
final class EnvelopeRows {
  private final ColumnSlots names;
  private final RowCells cells;
  private final List<String> read;

  /** The columns by which rows are found, the target first. */
  private final Set<String> leads = new LinkedHashSet<>();

  private final Map<String, Integer> slots = new HashMap<>();
  private byte[] bytes = {};
  private List<InnerTable> tables = List.of();
  private @Nullable JsonFlattener flattener;
  private int table;
  private int row;
  private int rowStart;
  private boolean ownValue;

  EnvelopeRows(ReadRequest request, ColumnSlots names, RowCells cells) {
    this.names = names;
    this.cells = cells;
    read = request.names();
    leads.addAll(request.formula().targets());
    leads.addAll(request.anchors().subList(0, Math.min(1, request.anchors().size())));
    if (request.options().partial()) leads.addAll(request.quantities());
  }

  /**
   * Looks for rows in the object, and tells whether it is an envelope.
   *
   * @throws InputException if the formula's names suit several places in it
   */
  boolean open(byte[] source, int from, int to) {
    close();
    bytes = source;
    try {
      JsonValue root = new JsonValue(source, from, to);
      for (String lead : leads) {
        JsonValue own = root.find(lead);
        ownValue = own != null && own.isScalar();
        if (ownValue) return false;
        EnvelopeSearch search = new EnvelopeSearch(lead, read);
        search.search(root, "", Map.of());
        if (search.tables.isEmpty()) continue;
        refuseRivals(search.tables, lead);
        tables = search.tables;
        passEmptyTables();
        return true;
      }
    } catch (IOException broken) {
      // Reading it as one row says what is broken.
      close();
    }
    return false;
  }

  private static void refuseRivals(List<InnerTable> found, String lead) {
    List<String> places = new ArrayList<>();
    for (InnerTable other : found) {
      String place = Printable.excerpt(other.path() + lead.substring(other.prefix().length()));
      if (!other.path().equals(found.get(0).path()) || places.isEmpty()) places.add(place);
      if (places.size() > 1) {
        throw new InputException(
            "%s is in several places; write %s in the formula"
                .formatted(Utf8.quote(lead), String.join(" or ", places)));
      }
    }
  }

  /** Whether the latest object is no envelope because it has the column itself. */
  boolean foundOwnValue() {
    return ownValue;
  }

  void close() {
    tables = List.of();
    slots.clear();
    flattener = null;
    table = 0;
    row = 0;
  }

  boolean hasNext() {
    return table < tables.size();
  }

  /** Where the latest row starts. */
  int rowStart() {
    return rowStart;
  }

  /** Puts the next row into the cells. */
  void next() {
    cells.clear();
    try {
      InnerTable current = tables.get(table);
      JsonValue item = current.items().child(row);
      rowStart = item.from;
      load(current, item);
      row++;
      passEmptyTables();
    } catch (IOException broken) {
      cells.reject("the JSON is broken");
      close();
    }
  }

  private void passEmptyTables() throws IOException {
    for (; hasNext() && row == tables.get(table).items().size(); row = 0) table++;
  }

  private void load(InnerTable current, JsonValue item) throws IOException {
    boolean byColumns = !current.columns().isEmpty();
    if (byColumns) {
      for (Map.Entry<String, JsonValue> column : current.columns().entrySet())
        putFrom(column.getValue(), slot(current, column.getKey()), current);
    } else if (!current.header().isEmpty()) {
      if (item.size() != current.header().size() || !item.isArray())
        cells.reject("the row has another number of values than there are names");
      else
        for (int i = 0; i < item.size(); i++)
          put(item.child(i), slot(current, current.header().get(i)));
    } else if (item.isObject()) {
      if (flattener == null)
        flattener = new JsonFlattener(names, cells, name -> spelt(current, name));
      flattener.read(bytes, item.from, item.to, false);
    } else {
      cells.reject("the row is not a JSON object");
    }
    for (Map.Entry<String, JsonValue> shared : current.shared().entrySet()) {
      JsonValue value = shared.getValue();
      int slot = value.isScalar() || byColumns ? names.slot(shared.getKey()) : -1;
      cells.ensureSlot(slot);
      if (slot < 0 || cells.has(slot)) continue;
      if (value.isScalar()) put(value, slot);
      else putFrom(value, slot, current);
    }
  }

  private void putFrom(JsonValue column, int slot, InnerTable current) throws IOException {
    if (slot < 0) return;
    if (column.size() == current.items().size()) {
      put(column.child(row), slot);
    } else if (!names.takesAll()) {
      cells.reject("the arrays differ in length, so their values cannot be paired");
    }
  }

  private void put(JsonValue value, int slot) throws IOException {
    if (slot >= 0) value.putInto(cells, slot);
  }

  private int slot(InnerTable current, String field) {
    return slots.computeIfAbsent(field, name -> names.slot(spelt(current, name)));
  }

  /** A field's name with as much of its path as the user has given it, or else the target. */
  private String spelt(InnerTable current, String field) {
    for (String prefix : EnvelopeSearch.prefixes(current.path())) {
      if (read.stream().anyMatch((prefix + field)::equalsIgnoreCase)) return prefix + field;
    }
    return current.prefix() + field;
  }
}
