package io.fluxfit.write;

import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import io.fluxfit.text.Printable;
import org.jspecify.annotations.Nullable;

/** Makes JSON escape all that a terminal would obey, which is more than its grammar asks. */
final class TerminalEscapes extends CharacterEscapes {
  private static final long serialVersionUID = 1;
  private static final int DELETE = 0x7f;

  private final int[] ascii = standardAsciiEscapesForJSON();

  TerminalEscapes() {
    ascii[DELETE] = ESCAPE_STANDARD;
  }

  @Override
  public int[] getEscapeCodesForAscii() {
    return ascii;
  }

  @Override
  public @Nullable SerializableString getEscapeSequence(int c) {
    return Printable.needsEscape(c) ? new SerializedString(Printable.escape((char) c)) : null;
  }
}
