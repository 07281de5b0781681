package io.fluxfit.write;

import io.fluxfit.text.Printable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes CSV that a spreadsheet can open without running any of it, and a terminal can show. */
final class CsvRows implements RowWriter {
  private static final Pattern NUMBER = Pattern.compile("[+-][\\d.,]+([eE][+-]?\\d+)?");
  private static final Pattern ESCAPE = Pattern.compile("\\\\u\\p{XDigit}{4}");

  private final OutputStream out;
  private final TextBuffer text = new TextBuffer();
  private boolean inRow;

  CsvRows(OutputStream out) {
    this.out = out;
  }

  /** Adds a cell of text. One that would be taken for a formula gets an apostrophe in front. */
  @Override
  public void text(@Nullable String cell) {
    separate();
    if (cell == null || cell.isEmpty()) return;
    boolean quoted = false;
    for (int i = 0; i < cell.length() && !quoted; i++) {
      char c = cell.charAt(i);
      quoted = c == ',' || c == '"' || c == ';' || c < ' ';
    }
    if (quoted) text.append('"');
    if (looksLikeFormula(cell)) text.append('\'');
    if (!text.appendIfPlain(cell)) text.append(escaped(cell));
    if (quoted) text.append('"');
  }

  private static String escaped(String cell) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < cell.length(); i++) {
      char c = cell.charAt(i);
      if (c == '"') escaped.append("\"\"");
      else if (needsEscape(cell, i)) escaped.append(Printable.escape(c));
      else escaped.append(c);
    }
    return escaped.toString();
  }

  /**
   * Quotes carry tabs and line ends. A backslash that would be read as the start of an escape is
   * escaped itself, so that a program can undo them all.
   */
  private static boolean needsEscape(String cell, int at) {
    char c = cell.charAt(at);
    if (c == '\\') return ESCAPE.matcher(cell).region(at, cell.length()).lookingAt();
    return Printable.needsEscape(c) && c != '\t' && c != '\n' && !cell.startsWith("\r\n", at);
  }

  private static boolean looksLikeFormula(String cell) {
    String bare = cell.strip();
    return !bare.isEmpty()
        && "=+-@".indexOf(bare.charAt(0)) >= 0
        && !NUMBER.matcher(bare).matches();
  }

  @Override
  public void number(double value) {
    separate();
    if (Double.isFinite(value)) text.append(value);
  }

  @Override
  public void count(long value) {
    separate();
    text.append(value);
  }

  @Override
  public void flag(boolean value) {
    separate();
    text.append(String.valueOf(value));
  }

  private void separate() {
    if (inRow) text.append(',');
    inRow = true;
  }

  @Override
  public void endRow() throws IOException {
    inRow = false;
    text.endLine(out);
  }

  @Override
  public void flush() throws IOException {
    text.flush(out);
  }
}
