/** The names of all meters, and what the meters of fits and of brokers are made with. */
@NullMarked
package io.fluxfit.metrics.base;

import org.jspecify.annotations.NullMarked;
