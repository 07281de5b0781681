package io.fluxfit.fit;

import org.jspecify.annotations.Nullable;

/**
 * How a formula does on the rows that it was fitted to, and on rows that were held out from it. A
 * number that is unknown is NaN.
 *
 * @param aicc n ln(RSS/n) + 2k + 2k(k+1)/(n-k-1) on the fitted rows, with k one more than the
 *     parameters; over several keys, the sum of theirs
 * @param holdoutBias the mean of predicted less actual
 * @param holdoutCoverage the share of the readings that are inside their 95% interval
 * @param problem why it has no figures, or null
 */
public record Score(
    String formula,
    long n,
    double rmse,
    double aicc,
    long holdoutN,
    double holdoutRmse,
    double holdoutBias,
    double holdoutCoverage,
    @Nullable String problem) {}
