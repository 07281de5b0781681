package io.fluxfit.http;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The fits of one server. Any thread may add to them, before or after it starts. */
public final class Fits {
  final Limits limits;
  private final DecoderBudget decoders;
  private final List<ServedFit> fits = new CopyOnWriteArrayList<>();

  /** None yet. */
  public Fits() {
    this(Limits.USUAL);
  }

  Fits(Limits limits) {
    this.limits = limits;
    decoders = new DecoderBudget(limits.backlog());
  }

  /** Adds a fit, in the place of any other of this name. */
  public synchronized ServedFit add(String name) {
    ServedFit fit = new ServedFit(name, limits, decoders);
    for (int place = 0; place < fits.size(); place++) {
      if (!fits.get(place).name.equals(name)) continue;
      fits.set(place, fit).close();
      return fit;
    }
    fits.add(fit);
    return fit;
  }

  List<ServedFit> all() {
    return fits;
  }

  /** The fit of this name, or a refusal with 404. */
  ServedFit named(String name) {
    for (ServedFit fit : fits) if (fit.name.equals(name)) return fit;
    List<String> names = fits.stream().map(fit -> fit.name).toList();
    throw new HttpError(404, "no fit has that name; the fits are: " + String.join(", ", names));
  }
}
