package io.fluxfit.read;

import io.fluxfit.formula.syntax.Header;
import io.fluxfit.read.cell.ColumnSlots;
import io.fluxfit.read.cell.RowCells;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.read.spi.RowSplitter;
import io.fluxfit.read.text.StringInterner;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Puts each row's value into the slot of its series. A row of a series that is not read has no
 * cells at all.
 */
final class PivotSplitter extends RowSplitter {
  /** So many series that are not read are listed among the columns, for a refusal to show. */
  private static final int MOST_LISTED = 40;

  private static final int MOST_REMEMBERED = 10_000;

  private final ColumnSlots names;
  private final ColumnSlots fields;
  private final RowSplitter rows;
  private final int nameField;
  private final int valueField;
  private final Set<String> wanted = new HashSet<>();
  private final StringInterner interner = new StringInterner();
  private final Map<String, Integer> seriesSlots = new HashMap<>();

  /** For each of the table's own fields, its slot or -1. */
  private int[] slotOf = {};

  PivotSplitter(Dialect table, ReadRequest request, ColumnSlots names, int longestRow) {
    super(names.size(), longestRow);
    this.names = names;
    for (String name : request.quantities()) wanted.add(name.toLowerCase(Locale.ROOT));
    fields = names.takesAll() ? ColumnSlots.all() : ColumnSlots.chosen();
    names.list().forEach(fields::add);
    Header header = new Header(table.header());
    List<String> pivot = request.pivotColumns();
    nameField = fields.add(header.findIgnoringCase(pivot.get(0)).orElse(pivot.get(0)));
    valueField = fields.add(header.findIgnoringCase(pivot.get(1)).orElse(pivot.get(1)));
    rows = table.splitter(fields, longestRow);
  }

  @Override
  public void reset(byte[] source, int from, int to, boolean endsInput) {
    super.reset(source, from, to, endsInput);
    rows.reset(source, from, to, endsInput);
  }

  @Override
  public boolean isMidGroup() {
    return rows.isMidGroup();
  }

  @Override
  public boolean next() {
    try {
      if (!rows.next()) return false;
    } finally {
      position = rows.position();
      lines = rows.lines();
      rowLine = rows.rowLine();
      otherLines = rows.otherLines();
    }
    RowCells row = rows.cells();
    cells.clear();
    cells.reject(row.problem());
    if (row.problem() != null) return true;
    mapNewFields();
    int series =
        slotOfSeries(interner.text(row.bytes(nameField), row.start(nameField), row.end(nameField)));
    if (series < 0 && !names.takesAll()) return true;
    cells.ensureSlot(names.size());
    for (int field = 0; field < slotOf.length; field++)
      if (slotOf[field] >= 0 && row.has(field)) cells.take(slotOf[field], row, field);
    if (series >= 0) cells.take(series, row, valueField);
    return true;
  }

  private void mapNewFields() {
    int known = slotOf.length;
    if (known == fields.size()) return;
    slotOf = Arrays.copyOf(slotOf, fields.size());
    for (int field = known; field < slotOf.length; field++) {
      String name = fields.name(field);
      slotOf[field] = names.takesAll() ? names.add(name) : names.find(name);
    }
  }

  private int slotOfSeries(String series) {
    Integer known = seriesSlots.get(series);
    if (known != null) return known;
    boolean read = wanted.contains(series.toLowerCase(Locale.ROOT));
    boolean listed = names.takesAll() && !series.isEmpty() && seriesSlots.size() < MOST_LISTED;
    int slot = read || listed ? names.slot(series) : -1;
    if (!read) slot = -1;
    if (seriesSlots.size() < MOST_REMEMBERED) seriesSlots.put(series, slot);
    return slot;
  }
}
