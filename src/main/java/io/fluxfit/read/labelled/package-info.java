/** Lines of labelled values, as a device prints them on a serial port. */
@NullMarked
package io.fluxfit.read.labelled;

import org.jspecify.annotations.NullMarked;
