package io.fluxfit.optimizer;

import java.util.List;
import java.util.Map;

/**
 * A first-order step rule. It is an immutable recipe: whatever it remembers between steps lives in
 * {@link Descent#memory}, so one instance serves every key and its state is saved with the fit.
 */
public interface Optimizer {
  /**
   * The name of the damped Gauss-Newton step, which gives the batch fitter's answer and is no rule.
   */
  String AUTO = "auto";

  /** The rules that {@link #named} knows. */
  List<String> NAMES =
      List.of(
          "gd",
          "coordinate",
          "normalized",
          "steepest",
          "momentum",
          "nesterov",
          "adagrad",
          "rmsprop",
          "adadelta",
          "adam");

  /** Its name in events and metrics. */
  String name();

  /** Takes one step by changing {@link Descent#position} in place. */
  void step(Descent descent);

  /** How many arrays of one number for each parameter it keeps between steps. */
  default int memories() {
    return 0;
  }

  /** The rate to begin with when none is given, on a loss whose curvature is at most about one. */
  default double derivedRate() {
    return 1;
  }

  /**
   * Whether the length of its steps ignores the size of the gradient, as Adam's does. The derived
   * rate of such a rule has to shrink as the minimum nears.
   */
  default boolean ignoresGradientSize() {
    return false;
  }

  /** A built-in rule with its default constants. */
  static Optimizer named(String name) {
    return named(name, Map.of());
  }

  /**
   * A built-in rule. It takes those of the constants {@code momentum}, {@code beta1}, {@code
   * beta2}, {@code decay} and {@code epsilon} that it uses.
   *
   * @throws IllegalArgumentException if the name or a constant is unknown, or a value out of range
   */
  static Optimizer named(String name, Map<String, Double> constants) {
    Constants given = new Constants(constants);
    return switch (name) {
      case "gd" -> new GradientDescent();
      case "coordinate" -> new Coordinate();
      case "normalized" -> new Normalized();
      case "steepest" -> new Steepest();
      case "momentum" -> new Momentum(given.get("momentum", 0.9));
      case "nesterov" -> new Nesterov(given.get("momentum", 0.9));
      case "adagrad" -> new Adagrad(given.get("epsilon", 1e-10));
      case "rmsprop" -> new RmsProp(given.get("decay", 0.99), given.get("epsilon", 1e-8));
      case "adadelta" -> new Adadelta(given.get("decay", 0.9), given.get("epsilon", 1e-6));
      case "adam" ->
          new Adam(given.get("beta1", 0.9), given.get("beta2", 0.999), given.get("epsilon", 1e-8));
      default ->
          throw new IllegalArgumentException(
              "unknown optimizer '" + name + "'; there are auto, " + String.join(", ", NAMES));
    };
  }
}
