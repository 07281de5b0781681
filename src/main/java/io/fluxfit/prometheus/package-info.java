/** Observations from a Prometheus server, or another that has its query API. Needs Jackson. */
@NullMarked
package io.fluxfit.prometheus;

import org.jspecify.annotations.NullMarked;
