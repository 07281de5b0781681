package io.fluxfit.read;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.text.Printable;
import org.jspecify.annotations.Nullable;

/** Watches a source's rows go by, to say at the end which lines were read, or why none could be. */
final class ReadingReport {
  private final ColumnRoles roles;
  private final long firstLine;
  private long lastLine;
  private long otherLines;
  private long rows;
  private boolean anyUsable;
  private @Nullable String firstProblem;

  ReadingReport(Dialect dialect, ColumnRoles roles) {
    this.roles = roles;
    firstLine = dialect.linesBefore() + 1L;
    otherLines = dialect.otherLinesBefore();
  }

  void add(ParsedChunk parsed) {
    Batch batch = parsed.batch();
    otherLines += parsed.otherLines();
    rows += batch.size();
    int last = batch.size() - 1;
    while (last >= 0 && batch.skipped(last) == Skip.MALFORMED) last--;
    if (last >= 0) lastLine = batch.line(last);
    for (int row = 0; row < batch.size() && !anyUsable; row++) {
      if (batch.skipped(row) == Skip.FILTERED) continue;
      String problem = problem(batch, row);
      anyUsable = problem == null;
      if (firstProblem == null) firstProblem = "line " + batch.line(row) + ": " + problem;
    }
  }

  private @Nullable String problem(Batch batch, int row) {
    Skip skip = batch.skipped(row);
    if (skip != null) return batch.detail(row) == null ? skip.label() : batch.detail(row);
    if (roles.options.partial())
      return Double.isNaN(batch.time(row)) ? "the time is missing" : null;
    for (int column = 0; column < roles.columns.length; column++) {
      if (Double.isNaN(batch.get(roles.places[column], row))) return absent(roles.columns[column]);
    }
    if (roles.key >= 0 && batch.key(row) == null) return absent(roles.key);
    if (roles.time.length > 0 && Double.isNaN(batch.time(row))) return "the time is missing";
    return batch.weight(row) > 0 ? null : "the weight is missing, or not above zero";
  }

  private String absent(int slot) {
    return Printable.excerpt(roles.names.name(slot)) + " is empty, absent or marked as missing";
  }

  /** Which lines were the table, if others were passed over; else null. */
  @Nullable String extent() {
    if (otherLines == 0 || lastLine == 0) return null;
    return "lines %d to %d were read as the table, and %d other %s passed over"
        .formatted(firstLine, lastLine, otherLines, otherLines == 1 ? "line was" : "lines were");
  }

  /** Why no row could be used, or null if one could. */
  @Nullable String noUsableRow() {
    if (anyUsable) return null;
    if (rows == 0) return "the input has a header, but no rows";
    if (firstProblem == null && roles.options.pivot() == null)
      return "none of the " + rows + " rows meets `where`";
    if (firstProblem == null) return "no row is of a series in the formula, and meets `where`";
    return "no row can be used; " + firstProblem;
  }
}
