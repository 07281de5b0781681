package io.fluxfit.read.cell;

import io.fluxfit.format.InputException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The columns that a splitter is to pick out of each row. Each has a slot in the row's cells. */
public final class ColumnSlots {
  private static final int SHORTEST_CASELESS_NAME = 3;

  private final List<String> names = new ArrayList<>();
  private final Map<String, Integer> exact = new HashMap<>();
  private final Map<String, Integer> caseless = new HashMap<>();
  private final boolean takesAll;
  private int fitted = Integer.MAX_VALUE;

  /** Names that were taken for parameters because no early row had such a field. */
  private Set<String> parameters = Set.of();

  private ColumnSlots(boolean takesAll) {
    this.takesAll = takesAll;
  }

  /** None so far; {@link #add} names them. */
  public static ColumnSlots chosen() {
    return new ColumnSlots(false);
  }

  /** Every name that a splitter asks about gets a slot. For one thread. */
  public static ColumnSlots all() {
    return new ColumnSlots(true);
  }

  public boolean takesAll() {
    return takesAll;
  }

  public int add(String name) {
    Integer slot = exact.get(name);
    if (slot != null) return slot;
    if (names.size() == InputLimits.MAX_COLUMNS) throw InputLimits.tooManyColumns();
    exact.put(name, names.size());
    names.add(name);
    if (name.length() >= SHORTEST_CASELESS_NAME) forgiveCase(name);
    return names.size() - 1;
  }

  /** Says that the names added from now on are read in passing, and not by the fit. */
  public void endFitted() {
    fitted = names.size();
  }

  /** Whether the fit itself reads this slot, which may be -1 for none. */
  public boolean isFitted(int slot) {
    return slot >= 0 && slot < fitted;
  }

  public void forgiveCase(String name) {
    caseless.putIfAbsent(name.toLowerCase(Locale.ROOT), exact.get(name));
  }

  /** Makes it an error for a row to have a field named like one of these parameters. */
  public void refuse(Set<String> parameterNames) {
    parameters = parameterNames;
  }

  /** The slot that a field of a message goes into, or -1. */
  public int slot(String field) {
    if (takesAll) return add(field);
    if (parameters.contains(field)) {
      throw new InputException(
          "the field '%s' first appears here, and was taken for a parameter; add `params`"
              .formatted(field));
    }
    Integer slot = exact.get(field);
    return slot != null ? slot : caseless.getOrDefault(field.toLowerCase(Locale.ROOT), -1);
  }

  /** The slot of exactly this name, or -1. */
  public int find(String name) {
    return exact.getOrDefault(name, -1);
  }

  public String name(int slot) {
    return names.get(slot);
  }

  public int size() {
    return names.size();
  }

  public List<String> list() {
    return Collections.unmodifiableList(names);
  }
}
