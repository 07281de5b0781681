package io.fluxfit.http;

import io.fluxfit.fit.Event;
import io.fluxfit.fit.Settings;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads the parameters of a query, and refuses those that make no sense. */
final class Query {
  private Query() {}

  /** The place of the optimizer asked for; the first if none is. */
  static int optimizer(Exchange exchange, Settings settings) {
    String name = exchange.parameter("optimizer");
    List<String> names = settings.optimizers();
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

  static double number(String name, String text) {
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
