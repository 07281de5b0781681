/** How well formulas and saved fits predict rows that they have not seen. */
@NullMarked
package io.fluxfit.assess;

import org.jspecify.annotations.NullMarked;
