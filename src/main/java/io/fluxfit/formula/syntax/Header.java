package io.fluxfit.formula.syntax;

import io.fluxfit.text.Printable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The names of a source's columns, looked up the way people type them. */
public final class Header {
  private static final int MOST_NAMES_SHOWN = 20;
  private static final double FARTHEST = 0.45;
  private static final int LONGEST_NAME_COMPARED = 100;

  private final List<String> names = new ArrayList<>();
  private final Map<String, List<String>> byLowerCase = new HashMap<>();

  /** Spaces around a name are dropped, and so are empty names. */
  public Header(List<String> columns) {
    for (String column : columns) {
      String name = column.strip();
      if (name.isEmpty()) continue;
      names.add(name);
      byLowerCase.computeIfAbsent(lower(name), _unused -> new ArrayList<>()).add(name);
    }
  }

  /**
   * The column that {@code name} means, in the header's own spelling.
   *
   * @throws FormulaException naming the nearest column if there is none, or if there are two
   */
  public String require(String name) {
    List<String> alike = alike(name);
    int exact = Collections.frequency(alike, name.strip());
    if (exact == 1) return name.strip();
    if (alike.size() == 1) return alike.get(0);
    if (!alike.isEmpty()) {
      throw new FormulaException("the data has " + alike.size() + " columns named '" + name + "'");
    }
    throw new FormulaException(
        "there is no column '" + name + "'" + nearest(List.of(name), names) + "; " + this);
  }

  public List<String> names() {
    return names;
  }

  public boolean has(String name) {
    return alike(name).contains(name.strip());
  }

  /** The column that {@code name} means, as by {@link #require}, or nothing if there is none. */
  public Optional<String> findIgnoringCase(String name) {
    return alike(name).isEmpty() ? Optional.empty() : Optional.of(require(name));
  }

  private List<String> alike(String name) {
    return byLowerCase.getOrDefault(lower(name.strip()), List.of());
  }

  /** A remark that names the closest pair of a suspect and a column, if any is close. */
  public static String nearest(Collection<String> suspects, List<String> columns) {
    String remark = "";
    double best = FARTHEST;
    for (String suspect : suspects) {
      for (String column : columns) {
        double share = distance(lower(suspect), lower(column));
        if (share < best) {
          best = share;
          remark =
              " (the nearest column to '" + suspect + "' is '" + Printable.excerpt(column) + "')";
        }
      }
    }
    return remark;
  }

  /** The share of a name that must be retyped. A part of it, or letters swapped, count as near. */
  private static double distance(String name, String column) {
    double share = (double) edits(name, column) / Math.max(name.length(), column.length());
    boolean near =
        column.startsWith(name)
            || (name.startsWith(column) && column.length() > 2)
            || (share <= 0.5 && name.regionMatches(0, column, 0, 1))
            || column.contains("." + name)
            || Arrays.equals(name.chars().sorted().toArray(), column.chars().sorted().toArray());
    return near ? Math.min(share, 0.3 + share / 100) : share;
  }

  /** The Levenshtein distance, ignoring case. */
  public static int edits(String first, String second) {
    String a = lower(first);
    String b = lower(second);
    int longer = Math.max(a.length(), b.length());
    if (longer > LONGEST_NAME_COMPARED) return longer;
    int[] row = new int[b.length() + 1];
    for (int j = 0; j < row.length; j++) row[j] = j;
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j < row.length; j++) {
        int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    if (names.isEmpty()) return "the data has no columns";
    int shown = Math.min(names.size(), MOST_NAMES_SHOWN);
    return "the columns are "
        + String.join(", ", names.stream().limit(shown).map(Printable::excerpt).toList())
        + (shown < names.size() ? " and " + (names.size() - shown) + " more" : "");
  }
}
