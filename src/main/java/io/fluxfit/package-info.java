/**
 * The front door. {@link io.fluxfit.Fitter} builds a fit, and runs it as a {@link
 * io.fluxfit.LiveFit} in a service, as a view of a {@code Flux}, or as a {@link io.fluxfit.Session}
 * of batches.
 */
@NullMarked
package io.fluxfit;

import org.jspecify.annotations.NullMarked;
