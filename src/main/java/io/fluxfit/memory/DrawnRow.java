package io.fluxfit.memory;

/** A row that is kept for pictures. Its array is never written to, so any thread may read it. */
public final class DrawnRow {
  /** The model's variables, in reading order. */
  public final double[] values;

  /** Its number in the source, or 0; and its time in seconds, or NaN. */
  public final long number;

  public final double time;

  /** How many deviations it lay from what was expected, if it is an anomaly; else 0. */
  public final double anomaly;

  final double clock;

  /** From 0 to 1, and evenly spread over any stretch of rows. The sample has the lowest. */
  final double lot;

  /** How far its target, and its inputs, lie outside those of the rows around it; 0 if within. */
  final double targetExcess;

  final double inputExcess;

  DrawnRow(
      double[] values,
      double clock,
      long number,
      double time,
      double anomaly,
      double lot,
      Fences near) {
    this.values = values;
    this.clock = clock;
    this.number = number;
    this.time = time;
    this.anomaly = anomaly;
    this.lot = lot;
    targetExcess = near.targetExcess(values);
    inputExcess = near.inputExcess(values);
  }

  DrawnRow judgedBy(Fences near) {
    return new DrawnRow(values, clock, number, time, anomaly, lot, near);
  }

  /** Whether it is an anomaly, or unlike the rows around it. */
  public boolean standsOut() {
    return anomaly > 0 || targetExcess > 0 || inputExcess > 0;
  }
}
