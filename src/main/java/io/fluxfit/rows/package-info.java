/** Lines up readings between a reader and the fit: sorts them by time, and joins or averages. */
@NullMarked
package io.fluxfit.rows;

import org.jspecify.annotations.NullMarked;
