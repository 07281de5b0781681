/** The threads that fluxfit starts. */
@NullMarked
package io.fluxfit.threads;

import org.jspecify.annotations.NullMarked;
