package io.fluxfit.loss;

/**
 * A loss with a corner, as its standard errors see it (Powell's sandwich): the score is exact, and
 * the curvature is a kernel estimate of the density of residuals at zero. The scale is the
 * half-width of that kernel. It is never minimised.
 */
record KernelLoss(LossFunction sharp) implements LossFunction {
  /** Rows outside the kernel need some weight, to carry their score. */
  private static final double OUTSIDE = 1e-7;

  /** The solver leaves the rows that the curve passes through within this share of the noise. */
  private static final double ON_THE_CURVE = 1e-7;

  @Override
  public String usage() {
    return sharp.usage();
  }

  @Override
  public double argument() {
    return sharp.argument();
  }

  @Override
  public LossFunction with(double argument) {
    return new KernelLoss(sharp.with(argument));
  }

  @Override
  public double tuningConstant() {
    return sharp.tuningConstant();
  }

  @Override
  public boolean isConvex() {
    return sharp.isConvex();
  }

  @Override
  public void evaluate(
      double predicted, double target, double root, double scale, LossTerms terms) {
    sharp.evaluate(predicted, target, root, ON_THE_CURVE * scale, terms);
    // The score steps by this much at zero.
    double step = Double.isNaN(argument()) ? 1 : 0.5;
    boolean near = Math.abs((target - predicted) * root) <= scale;
    terms.weight = step * (near ? 1 : OUTSIDE) / (2 * scale);
    terms.curvature = terms.weight;
  }
}
