/** Fits as Micrometer meters: see {@link io.fluxfit.metrics.FitMetrics}. */
@NullMarked
package io.fluxfit.metrics;

import org.jspecify.annotations.NullMarked;
