package io.fluxfit.write;

import static io.fluxfit.write.Display.number;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fluxfit.fit.Anomaly;
import io.fluxfit.fit.Calibration;
import io.fluxfit.fit.Change;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Prediction;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Step;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Events for a person to read: a line for each as it comes, and the results together at the end.
 */
public final class EventText implements EventWriter {
  private final Writer out;
  private final Settings settings;
  private final boolean namesFit;
  private final List<Result> results = new ArrayList<>();
  private @Nullable FleetText fleet;
  private boolean wroteLine;

  /** {@code namesFit} is for an output that other fits share. */
  public EventText(OutputStream out, Settings settings, boolean namesFit) {
    this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    this.settings = settings;
    this.namesFit = namesFit;
  }

  @Override
  public void write(Event event) throws IOException {
    if (event instanceof Result result && comesOnlyAtTheEnd(result)) {
      hold(result);
      return;
    }
    String label = namesFit ? event.fit() + "  " : "";
    if (event.key() != null) label += event.key() + "  ";
    if (event.run() > 0) label += "run " + event.run() + "  ";
    if (settings.optimizers().size() > 1) label += event.optimizer() + "  ";
    out.write(Display.printable(label + line(event)));
    if (event.time() != null) out.write("  at " + Display.time(event.time()));
    out.write('\n');
    wroteLine = true;
  }

  /** Other results come one by one, for as long as the fit runs. */
  private boolean comesOnlyAtTheEnd(Result result) {
    return !settings.reportsOnTheWay()
        && (result.key() == null || settings.find(Setting.EXPIRE_AFTER) == null);
  }

  private void hold(Result result) {
    if (result.key() == null) {
      results.add(result);
      return;
    }
    if (fleet == null) fleet = new FleetText(settings);
    fleet.add(result);
  }

  private String line(Event event) {
    if (event instanceof Step step) {
      return "step "
          + step.step()
          + "  n="
          + step.n()
          + "  loss="
          + number(step.loss())
          + "  "
          + Display.values(step.parameters())
          + "  gradient="
          + number(step.gradientNorm(), 3)
          + "  "
          + step.status().label();
    }
    if (event instanceof Prediction p) {
      Calibration.Estimate y = p.target();
      return "row "
          + p.row()
          + "  predicted "
          + number(p.predicted())
          + interval(p.low(), p.high())
          + (Double.isNaN(p.actual()) ? "" : "  actual " + number(p.actual()))
          + (y == null
              ? ""
              : "  "
                  + settings.model().solvedTarget()
                  + " "
                  + number(y.predicted())
                  + interval(y.low(), y.high()))
          + (p.extrapolated() ? "  extrapolated" : "");
    }
    if (event instanceof Anomaly a) {
      return "row "
          + a.row()
          + "  anomaly: "
          + number(a.actual())
          + " where "
          + number(a.predicted())
          + " was expected, "
          + number(Math.abs(a.score()), 3)
          + " standard deviations out";
    }
    if (event instanceof Change change) {
      return "row " + change.row() + "  change: until now " + Display.values(change.parameters());
    }
    Result result = (Result) event;
    return "result  n="
        + result.n()
        + "  "
        + withErrors(result)
        + AnswerText.phrases(result, settings.get(Setting.ZONE)).stream()
            .map(phrase -> "  " + phrase)
            .collect(Collectors.joining())
        + "  rmse="
        + ResultText.rmse(result)
        + "  "
        + ResultText.status(result);
  }

  private static String interval(double low, double high) {
    return Double.isNaN(low) ? "" : " (" + Display.interval(low, high, Double.NaN) + ")";
  }

  /** Such as {@code a=0.50±0.02 b=2.1±0.3}. */
  private static String withErrors(Result result) {
    StringJoiner text = new StringJoiner(" ");
    result
        .parameters()
        .forEach(
            (name, value) -> {
              double error = result.standardErrors().getOrDefault(name, Double.NaN);
              text.add(
                  name
                      + "="
                      + Display.measured(value, error)
                      + (Double.isNaN(error) ? "" : "±" + Display.error(error)));
            });
    return text.toString();
  }

  @Override
  public void flush() throws IOException {
    out.flush();
  }

  @Override
  public void finish() throws IOException {
    if (fleet != null || !results.isEmpty()) {
      if (wroteLine || namesFit) out.write('\n');
      if (namesFit) out.write(Display.printable(settings.name()) + ": ");
    }
    if (fleet != null) fleet.print(out);
    if (!results.isEmpty()) ResultText.print(results, settings, out);
    flush();
  }
}
