/** Writes a fitted formula as source code, for a device or a program that does not run fluxfit. */
@NullMarked
package io.fluxfit.export;

import org.jspecify.annotations.NullMarked;
