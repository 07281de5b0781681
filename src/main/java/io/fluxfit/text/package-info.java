/** Users' text, made safe to show. Every layer that words a message needs it. */
@NullMarked
package io.fluxfit.text;

import org.jspecify.annotations.NullMarked;
