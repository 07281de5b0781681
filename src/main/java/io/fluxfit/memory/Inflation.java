package io.fluxfit.memory;

import io.fluxfit.linalg.QrFactor;
import io.fluxfit.state.schema.Doubles;
import io.fluxfit.state.schema.InflationRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a robust covariance differs from the classical one.
 *
 * @param spread the factor of the robust covariance where the classical one is the identity, with
 *     the unknowns in reverse order so that its inverse is upper triangular too. Null for a wide
 *     fit, whose every variance is multiplied by {@code longRunVariance}.
 * @param longRunVariance of the mean of many residuals, over that of independent ones
 * @param freedoms by unknown, the degrees of freedom of its error
 * @param independentRows how many independent rows would tell as much of a mean
 */
public record Inflation(
    @Nullable QrFactor spread,
    double longRunVariance,
    List<Double> freedoms,
    double independentRows) {
  /** Turns the factor of the classical information into that of the robust one. */
  public void applyTo(QrFactor information) {
    if (spread == null) {
      information.fade(1 / longRunVariance);
      return;
    }
    double[][] r = information.r;
    int last = r.length - 2;
    double[] roots = new double[last + 1];
    double[] column = new double[last + 1];
    for (int k = 0; k <= last; k++) {
      roots[k] = Math.sqrt(r[k][k]);
      for (int j = 0; j <= last; j++)
        column[last - j] = j < k ? roots[j] * r[j][k] : j == k ? roots[k] : 0;
      spread.solveTransposed(column);
      for (int j = 0; j < k; j++) r[j][k] = roots[j] > 0 ? column[last - j] / roots[j] : 0;
      r[k][k] /= spread.r[last - k][last - k];
    }
  }

  /** How many more rows' worth of the noise the fit has taken up than it has parameters. */
  public double extraParameters() {
    if (spread == null) return longRunVariance - 1;
    double extra = 0;
    for (int j = 0; j < spread.r.length - 1; j++) extra += spread.squares(j, 0) - 1;
    return Math.max(0, extra);
  }

  InflationRecord save() {
    InflationRecord.Builder saved = InflationRecord.newBuilder().addAllFreedoms(freedoms);
    if (spread != null) saved.setSpread(Doubles.of(spread.packed()));
    return saved.setLongRunVariance(longRunVariance).setIndependentRows(independentRows).build();
  }

  static Inflation restore(InflationRecord saved) {
    QrFactor spread =
        saved.getSpread().isEmpty() ? null : new QrFactor(saved.getFreedomsCount() + 1);
    if (spread != null) spread.unpack(Doubles.read(saved.getSpread(), spread.packedLength()));
    return new Inflation(
        spread,
        saved.getLongRunVariance(),
        List.copyOf(saved.getFreedomsList()),
        saved.getIndependentRows());
  }
}
