package io.fluxfit.formula.syntax;

import java.util.function.ToDoubleFunction;

/**
 * A lag or an unwrap: a variable that is computed from a key's earlier rows.
 *
 * @param amount the rows or seconds of a lag, or the period of an unwrap
 * @param place its place among the model's variables
 * @param series counts from 0 in order of first use; lags of one kind and argument share one
 * @param readsCounter whether its argument reads {@code row} or {@code elapsed}
 * @param argument computes what is lagged or unwrapped from one row's variables
 */
public record Lookback(
    Op op,
    double amount,
    int place,
    int series,
    boolean readsCounter,
    ToDoubleFunction<double[]> argument) {
  /** The farthest that a lag reaches back. */
  public static final int MOST_ROWS = 1_000_000;
}
