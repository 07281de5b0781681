package io.fluxfit.http;

import io.fluxfit.Engine;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Method;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Settings;
import io.fluxfit.formula.Model;
import io.fluxfit.text.Printable;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the parameters of a query, and refuses those that make no sense. */
final class Query {
  private Query() {}

  /** The place of the optimizer asked for; the first if none is. */
  static int optimizer(Exchange exchange, Settings settings) {
    String name = exchange.parameter("optimizer");
    List<String> names = settings.methods().stream().map(Method::name).toList();
    int place = name == null ? 0 : names.indexOf(name);
    if (place < 0) throw new HttpError(400, "optimizer must be one of " + String.join(", ", names));
    return place;
  }

  static int count(Exchange exchange, String name, int usual, int most) {
    String text = exchange.parameter(name);
    if (text == null) return usual;
    if (text.matches("\\d{1,9}") && Integer.parseInt(text) <= most) return Integer.parseInt(text);
    throw new HttpError(400, name + " must be a whole number from 0 to " + most);
  }

  static Set<Event.Type> eventTypes(Exchange exchange) {
    String list = exchange.parameter("emit");
    if (list == null) return EnumSet.complementOf(EnumSet.of(Event.Type.PREDICTION));
    Set<Event.Type> types = EnumSet.noneOf(Event.Type.class);
    try {
      for (String name : list.split(",", -1))
        types.add(Event.Type.valueOf(name.strip().toUpperCase(Locale.ROOT)));
    } catch (IllegalArgumentException e) {
      throw new HttpError(400, "emit takes a list of step, prediction, anomaly, change and result");
    }
    return types;
  }

  /** The values to predict from. Unless given, row is the next and elapsed is now. */
  static double[] variables(Exchange exchange, Engine engine, @Nullable String key) {
    Model model = engine.settings().model();
    refuseUnknownNames(exchange, model);
    double[] values = new double[model.variables().size()];
    Arrays.fill(values, Double.NaN);
    for (int place = 0; place < values.length; place++) {
      String name = model.variables().get(place);
      boolean builtIn = model.builtIn(name) == place;
      if (!builtIn && !model.inputs().contains(name)) continue;
      String text = exchange.parameter(name);
      if (text == null && !builtIn)
        throw new HttpError(400, "a prediction needs a value for " + name + "; add " + name + "=");
      values[place] = text == null ? present(name, engine.results(key).get(0)) : number(name, text);
    }
    return values;
  }

  /** One that was passed over, such as time, would get the answer to another question. */
  private static void refuseUnknownNames(Exchange exchange, Model model) {
    Set<String> known = new LinkedHashSet<>(model.inputs());
    for (String builtIn : List.of(Model.ROW, Model.ELAPSED))
      if (model.builtIn(builtIn) >= 0) known.add(builtIn);
    known.addAll(List.of("key", "optimizer"));
    for (String name : exchange.query().keySet()) {
      if (known.contains(name)) continue;
      throw new HttpError(
          400,
          "a prediction takes no '%s'; it takes %s%s"
              .formatted(
                  Printable.excerpt(name),
                  String.join(", ", known),
                  model.builtIn(Model.ELAPSED) < 0
                      ? ""
                      : "; give a time as elapsed, in seconds since the first row"));
    }
  }

  private static double present(String builtIn, Result result) {
    return builtIn.equals(Model.ROW)
        ? (double) result.history().nextRow()
        : System.currentTimeMillis() / 1e3 - result.history().firstTime();
  }

  private static double number(String name, String text) {
    try {
      // A plus sign that was not escaped, as in 1e+3, arrives as a space.
      double value = Double.parseDouble(text.strip().replace(' ', '+'));
      if (Double.isFinite(value)) return value;
    } catch (NumberFormatException e) {
      // Refused below.
    }
    throw new HttpError(400, name + " must be a number; give a time in seconds since 1970");
  }
}
