/** Which rows of a file a store has learned before, told by their content. */
@NullMarked
package io.fluxfit.overlap;

import org.jspecify.annotations.NullMarked;
