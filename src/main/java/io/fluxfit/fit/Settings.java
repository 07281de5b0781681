package io.fluxfit.fit;

import io.fluxfit.formula.Model;
import io.fluxfit.optimizer.Optimizer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that decides how a fit behaves. {@code FitterBuilder} makes one and explains each part.
 * Immutable.
 */
public final class Settings {
  /** The most parameters of a fit that keeps a memory. */
  public static final int MAX_EXACT_PARAMETERS = 2_500;

  private final Model model;

  /** By {@link Setting#index}: the value given, or the default. */
  private final @Nullable Object[] values;

  /** The defaults for this formula. */
  public Settings(Model model) {
    this(model, new Object[Setting.ALL.size()]);
    for (Setting<?> setting : Setting.ALL) values[setting.index] = setting.defaultValue;
  }

  private Settings(Model model, @Nullable Object[] values) {
    this.model = model;
    this.values = values;
  }

  /**
   * The same with one value changed.
   *
   * @throws IllegalArgumentException if it is out of range
   */
  public <T> Settings with(Setting<T> setting, T value) {
    setting.check(value);
    Settings changed = new Settings(model, values.clone());
    changed.values[setting.index] = value;
    return changed;
  }

  /** The same for the model with these parameters held; see {@link Model#fixing}. */
  public Settings fixing(Map<String, Double> parameters) {
    return new Settings(model.fixing(parameters), values);
  }

  /** The value of a setting that has a default. Of a count, 0 means not given. */
  public <T> T get(Setting<T> setting) {
    return Objects.requireNonNull(find(setting), setting.name());
  }

  /** The value of any setting; null if it has none. */
  @SuppressWarnings("unchecked") // Only with() puts values there.
  public <T> @Nullable T find(Setting<T> setting) {
    return (T) values[setting.index];
  }

  /** The formula, bound to its columns. */
  public Model model() {
    return model;
  }

  /** The fit's name in events and metrics. */
  public String name() {
    return get(Setting.NAME);
  }

  /** The rule of one of the {@link #optimizers}; null for {@link Optimizer#AUTO}. */
  public @Nullable Optimizer rule(String optimizer) {
    Optimizer given = get(Setting.RULES).get(optimizer);
    return given != null || optimizer.equals(Optimizer.AUTO) ? given : Optimizer.named(optimizer);
  }

  /** The names of the optimizers that run side by side. */
  public List<String> optimizers() {
    return get(Setting.OPTIMIZER);
  }

  /** Whether rows need a time: for {@code elapsed}, or for a setting that is a length of time. */
  public boolean needsTime() {
    Span every = find(Setting.EVERY);
    return model.needsTime()
        || forgetsByTime()
        || find(Setting.JOIN) != null
        || find(Setting.AVERAGE) != null
        || find(Setting.RUN_GAP) != null
        || (every != null && every.timed());
  }

  /** Whether each run is fitted by itself. */
  public boolean hasRuns() {
    return find(Setting.RUN_GAP) != null || find(Setting.RUN_CONDITION) != null;
  }

  /** Whether results come at the end of each run or period, and not only when the source ends. */
  public boolean reportsOnTheWay() {
    return hasRuns() || find(Setting.EVERY) != null;
  }

  /** Whether a window or a half-life is a length of time. */
  public boolean forgetsByTime() {
    Span window = find(Setting.WINDOW);
    Span halfLife = find(Setting.HALF_LIFE);
    return (window != null && window.timed()) || (halfLife != null && halfLife.timed());
  }

  /**
   * The settings that give a stored memory its meaning, by name. State may only be restored under
   * settings for which these are equal.
   */
  public Map<String, String> identity() {
    Map<String, String> identity = new TreeMap<>();
    identity.put("formula", model.formula().text().replaceAll("\\s", ""));
    identity.put(
        "columns", String.join(",", model.inReadingOrder().variables()).toLowerCase(Locale.ROOT));
    identity.put(
        "fix", model.fixed().isEmpty() ? "none" : model.fixed().toString().replaceAll("^.|.$", ""));
    identity.put("params", String.join(",", model.parameters()));
    identity.put("runs", hasRuns() ? "given" : "none");
    for (Setting<?> setting : Setting.ALL) {
      String stored = identity(setting);
      if (stored != null) identity.put(setting.name(), stored);
    }
    return identity;
  }

  private <T> @Nullable String identity(Setting<T> setting) {
    if (setting.identity == null) return null;
    T value = find(setting);
    return value == null ? "none" : setting.identity.apply(value);
  }

  /**
   * Refuses a combination that cannot work.
   *
   * @throws IllegalArgumentException with the reason
   */
  public void check() {
    new SettingsCheck(this).run();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Settings settings
        && model.equals(settings.model)
        && Arrays.equals(values, settings.values);
  }

  @Override
  public int hashCode() {
    return 31 * model.hashCode() + Arrays.hashCode(values);
  }
}
