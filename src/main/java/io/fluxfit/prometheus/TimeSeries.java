package io.fluxfit.prometheus;

import io.fluxfit.text.Printable;
import java.util.BitSet;
import java.util.Map;
import java.util.StringJoiner;

/** One series of an answer, on the grid that was asked for. */
final class TimeSeries {
  /** Without the metric's name, and in the server's order. */
  final Map<String, String> labels;

  final double[] values;

  /** The steps that have a value, which may be NaN. */
  final BitSet present;

  /** Those of them at which Prometheus had a new sample. */
  final BitSet fresh = new BitSet();

  TimeSeries(Map<String, String> labels, double[] values, BitSet present) {
    this.labels = labels;
    this.values = values;
    this.present = present;
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", "{", "}");
    labels.forEach((name, value) -> text.add(name + "=\"" + Printable.excerpt(value) + '"'));
    return text.toString();
  }
}
