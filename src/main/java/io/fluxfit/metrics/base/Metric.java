package io.fluxfit.metrics.base;

/** The meters' names, which dashboards and users' alerts rely on, and what each one means. */
public enum Metric {
  LOSS("loss", "The loss at the current parameters, over the data in memory"),
  LOSS_MAX("loss.max", "The highest loss of about the last minute"),
  LOSS_EXCESS("loss.excess", "How far the loss is above its minimum, where that is known"),
  GRADIENT_NORM("gradient.norm", "The length of the gradient of the loss"),
  PARAMETER("parameter", "The current value of a parameter"),
  PARAMETER_STDERR("parameter.stderr", "The standard error of a parameter"),
  PARAMETER_MARGIN("parameter.margin", "Half the width of a parameter's 95% interval"),
  DERIVED("derived", "The current value of an expression of the parameters"),
  DERIVED_LOW("derived.low", "The low end of a derived value's 95% interval"),
  DERIVED_HIGH("derived.high", "The high end of a derived value's 95% interval"),
  REACH_SECONDS(
      "reach.remaining.seconds",
      "The time from the latest row until the curve reaches its value, and the ends of its 95% interval"),
  REACH(
      "reach.remaining",
      "How much further the input must go for the curve to reach its value, and the ends of its 95% interval"),
  STATUS("status", "1 for the current status and 0 for the others"),
  STATUS_CODE(
      "status.code",
      "0 converged, 1 converging, 2 warming_up, 3 undetermined, 4 stale, 5 diverged"),
  WARNING("warning", "1 for each warning that the result has, by its code"),
  ROWS("rows", "The rows in use; with a window, those in it"),
  RMSE("rmse", "The root mean squared residual, in the target's units"),
  PREDICTION_RMSE(
      "prediction.rmse", "The recent error in predicting each row before it was learned"),
  HALF_LIFE("half.life.rows", "The half-life in use, where it counts rows"),
  R2("r2", "The share of the target's variance that the fit explains"),
  STEPS("steps", "Steps taken"),
  STEPS_TO_CONVERGE("steps.to.converge", "The step since which the fit has been converged"),

  OBSERVATIONS("observations", "Rows learned"),
  SKIPPED("skipped", "Rows not learned"),
  ANOMALIES("anomalies", "Readings far from what the fit expected"),
  CHANGES("changes", "Lasting shifts in the relationship"),
  LAST_OBSERVATION(
      "last.observation.timestamp.seconds", "When a live source last delivered a row of this key"),

  KEYS("keys", "Keys that have a fit"),
  KEYS_LEFT_OUT("keys.left.out", "Keys that have a fit but no meters, because of the caps"),
  PARAMETERS_LEFT_OUT("parameters.left.out", "Parameters that have no meters, because of the caps"),
  BATCH("batch", "Time spent on batches of rows, waiting for subscribers included"),
  LAG(
      "lag.seconds",
      "The longest wait from a row's arrival until it was learned, in about the last minute"),
  LAST_CHECKPOINT("last.checkpoint.timestamp.seconds", "When the fit's state was last saved"),
  SEQUENCE_MISSED("sequence.missed", "Sequence numbers that were passed over and have not come"),

  SOURCE_UP("source.up", "0 while the source's broker is away, and otherwise 1"),
  BROKER_CONNECTED("broker.connected", "1 while there is a connection to the MQTT broker"),
  BROKER_QOS("broker.qos", "The quality of service that the MQTT broker grants; 1 is asked"),
  SESSIONS_LOST("broker.sessions.lost", "Times that the MQTT broker had lost the session"),
  SESSION_EXPIRY(
      "broker.session.expiry.seconds", "How long the MQTT broker keeps an absent fit's messages"),
  SESSION_EXPIRY_ASKED(
      "broker.session.expiry.asked.seconds", "How long the MQTT broker was asked to keep them"),
  EVENTS_DROPPED("events.dropped", "Events that could not be published");

  public final String id;
  public final String help;

  Metric(String name, String help) {
    id = "fluxfit." + name;
    this.help = help;
  }
}
