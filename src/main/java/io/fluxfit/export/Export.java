package io.fluxfit.export;

import io.fluxfit.formula.Model;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The source code of a function {@code predict} that computes a model's right side. */
public final class Export {
  /**
   * One fit to export.
   *
   * @param key null for a fit that is exported alone, whose function then takes no key
   * @param firstTime where {@code elapsed} counts from, in seconds since 1970
   */
  public record KeyedFit(@Nullable String key, Map<String, Double> parameters, double firstTime) {}

  private Export() {}

  /**
   * Writes it in {@code c} or {@code python}.
   *
   * @param fits one without a key, or any number with keys
   * @throws IllegalArgumentException for another language, or a formula that it cannot express
   */
  public static String to(String language, Model model, List<KeyedFit> fits) {
    return switch (language.strip().toLowerCase(Locale.ROOT)) {
      case "c" -> new CSource(model, fits).write();
      case "python" -> new PythonSource(model, fits).write();
      default -> throw new IllegalArgumentException("`to` takes c or python, not " + language);
    };
  }
}
