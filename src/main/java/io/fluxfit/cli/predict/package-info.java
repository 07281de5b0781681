/** The command that applies saved results to rows. */
@NullMarked
package io.fluxfit.cli.predict;

import org.jspecify.annotations.NullMarked;
