package io.fluxfit.history;

/**
 * The rows between two moments. A row's residual is actual less predicted, by the fit as it stood
 * before it learned that row.
 *
 * @param judged how many of them have a residual
 * @param squares the sum of the squared deviations of the residuals from their mean
 */
public record ResidualStretch(long rows, long judged, double mean, double squares, int anomalies) {
  static final ResidualStretch EMPTY = new ResidualStretch(0, 0, 0, 0, 0);

  /** Of so many rows with these values of the formula's two sides. */
  static ResidualStretch of(int rows, double[] actual, double[] predicted, int anomalies) {
    int judged = 0;
    double sum = 0;
    for (int i = 0; i < rows; i++) {
      double residual = actual[i] - predicted[i];
      if (!Double.isFinite(residual)) continue;
      judged++;
      sum += residual;
    }
    double mean = judged == 0 ? 0 : sum / judged;
    double squares = 0;
    for (int i = 0; i < rows; i++) {
      double deviation = actual[i] - predicted[i] - mean;
      if (Double.isFinite(deviation)) squares += deviation * deviation;
    }
    return new ResidualStretch(rows, judged, mean, squares, anomalies);
  }

  /** Both as one. */
  ResidualStretch plus(ResidualStretch other) {
    long both = judged + other.judged;
    double share = both == 0 ? 0 : (double) other.judged / both;
    double gap = other.mean - mean;
    return new ResidualStretch(
        rows + other.rows,
        both,
        mean + share * gap,
        squares + other.squares + judged * share * gap * gap,
        (int) Math.min(Integer.MAX_VALUE, (long) anomalies + other.anomalies));
  }

  double squaresAboutZero() {
    return squares + judged * mean * mean;
  }

  /** The standard deviation of the residuals; NaN of fewer than two. */
  public double deviation() {
    return judged < 2 ? Double.NaN : Math.sqrt(squares / (judged - 1));
  }
}
