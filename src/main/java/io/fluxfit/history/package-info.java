/** What each key's fit was at earlier moments, and what that says of its sensor. */
@NullMarked
package io.fluxfit.history;

import org.jspecify.annotations.NullMarked;
