package io.fluxfit.state;

import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.formula.syntax.StoredFormula;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The settings that give stored state its meaning. One that a store lacks had its default: the
 * release that wrote the store did not have it, or left it out.
 */
public final class Identity {
  private static final List<String> OF_THE_FORMULA = List.of("formula", "columns", "params");

  private final Map<String, String> values;
  private final Map<String, String> defaults;

  /**
   * With {@code meaning}, such as which column holds the key; each of those is "none" by default.
   */
  public Identity(Settings settings, Map<String, String> meaning) {
    values = new TreeMap<>(settings.identity());
    values.putAll(meaning);
    defaults = new HashMap<>(new Settings(settings.model()).identity());
    OF_THE_FORMULA.forEach(defaults::remove);
    defaults.put("fix", "none");
  }

  public Map<String, String> values() {
    return Collections.unmodifiableMap(values);
  }

  Map<String, String> withoutDefaults() {
    Map<String, String> given = new TreeMap<>(values);
    given.entrySet().removeAll(defaults.entrySet());
    return given;
  }

  /**
   * Keys may come from another column or a topic's level, as long as there still are keys. Any
   * half-life goes on from any other: see {@link HalfLifeChange}.
   */
  private static boolean agree(String name, String was, String now) {
    return was.equals(now)
        || name.equals(Setting.HALF_LIFE.name())
        || (name.equals("key") && !was.equals("none") && !now.equals("none"));
  }

  /** Saved settings with their formula as it is written now, and as here if it is the same one. */
  private Map<String, String> respelled(Map<String, String> stored) {
    String formula = values.getOrDefault("formula", "");
    String parameters = values.getOrDefault("params", "");
    String text = stored.getOrDefault("formula", "");
    String names = stored.getOrDefault("params", "");
    if (text.equals(formula) && names.equals(parameters)) return stored;
    Map<String, String> saved = new HashMap<>(stored);
    String asMade = StoredFormula.asMade(text, names);
    boolean alike = StoredFormula.areAlike(asMade, formula);
    saved.put("formula", alike ? formula : asMade);
    // Coefficients are named by their terms' spelling. The columns and the fixed ones still count.
    if (alike && !text.equals(formula) && formula.contains("~")) saved.put("params", parameters);
    return saved;
  }

  /** How saved settings differ from these, in words; null if they do not. */
  public @Nullable String differenceFrom(Map<String, String> stored) {
    Map<String, String> saved = respelled(stored);
    List<String> differences = new ArrayList<>();
    for (Map.Entry<String, String> setting : values.entrySet()) {
      String name = setting.getKey();
      String was = saved.getOrDefault(name, defaults.getOrDefault(name, "none"));
      if (agree(name, was, setting.getValue())) continue;
      String difference = name + " " + was + ", not " + setting.getValue();
      // Another formula explains the columns and parameters that differ with it.
      if (name.equals("formula")) return difference;
      differences.add(difference);
    }
    return differences.isEmpty() ? null : String.join("; ", differences);
  }
}
