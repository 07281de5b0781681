package io.fluxfit.loss;

import java.util.List;
import java.util.Locale;

/** The losses that there are, and how their names are read. */
public final class Losses {
  static final LossFunction LEAST_SQUARES = new SquaredLoss(false);

  /** One of each kind. */
  static final List<LossFunction> ALL =
      List.of(
          LEAST_SQUARES,
          new SquaredLoss(true),
          new HuberLoss(Double.NaN),
          new CauchyLoss(Double.NaN),
          new AbsoluteLoss(Double.NaN),
          new AbsoluteLoss(0.5));

  private Losses() {}

  /** Reads a name, with its argument if it has one. */
  public static LossFunction parse(String text) {
    String[] parts = text.strip().toLowerCase(Locale.ROOT).split(":", 2);
    for (LossFunction kind : ALL) {
      if (!kind.name().equals(parts[0])) continue;
      if (parts.length == 1 && Double.isNaN(kind.argument())) return kind;
      if (parts.length == 2
          && kind.usage().contains(":")
          && parts[1].matches("-?\\d*\\.?\\d+(e[+-]?\\d+)?"))
        return kind.with(Double.parseDouble(parts[1]));
    }
    throw new IllegalArgumentException("a loss is " + usages() + ", not '" + text + "'");
  }

  /** All that {@link #parse} reads, in words. */
  public static String usages() {
    StringBuilder words = new StringBuilder(ALL.get(0).usage());
    for (int i = 1; i < ALL.size(); i++)
      words.append(i < ALL.size() - 1 ? ", " : " or ").append(ALL.get(i).usage());
    return words.toString();
  }

  /**
   * A loss with a corner as its standard errors see it: its curvature is that of the rows within
   * the scale of the curve.
   */
  public static LossFunction withKernel(LossFunction sharp) {
    return new KernelLoss(sharp);
  }

  static double positive(String what, double value) {
    if (value > 0 && Double.isFinite(value)) return value;
    throw new IllegalArgumentException(what + " must be above zero, not " + value);
  }
}
