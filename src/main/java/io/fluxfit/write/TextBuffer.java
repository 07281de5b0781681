package io.fluxfit.write;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** UTF-8 text that numbers are written into without a String for each. */
class TextBuffer {
  private static final int BLOCK = 1 << 16;

  private byte[] bytes = new byte[512];
  private int size;

  private void reserve(int more) {
    if (size + more > bytes.length) bytes = Arrays.copyOf(bytes, 2 * size + more);
  }

  final void append(char ascii) {
    reserve(1);
    bytes[size++] = (byte) ascii;
  }

  final void append(byte[] text) {
    reserve(text.length);
    System.arraycopy(text, 0, bytes, size, text.length);
    size += text.length;
  }

  final void append(String text) {
    append(text.getBytes(StandardCharsets.UTF_8));
  }

  final void append(long count) {
    reserve(ShortestDecimal.ROOM);
    size = NumberOutput.outputLong(count, bytes, size);
  }

  final void append(double finite) {
    reserve(ShortestDecimal.ROOM);
    size = ShortestDecimal.write(finite, bytes, size);
  }

  /** Appends the text only if it is printable ASCII without a quote or a backslash. */
  final boolean appendIfPlain(String text) {
    int length = text.length();
    reserve(length);
    for (int i = 0; i < length; i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~' || c == '"' || c == '\\') return false;
      bytes[size + i] = (byte) c;
    }
    size += length;
    return true;
  }

  /** Ends a line, and passes the text on once there is a block of it. */
  final void endLine(OutputStream out) throws IOException {
    append('\n');
    if (size >= BLOCK) drain(out);
  }

  final void flush(OutputStream out) throws IOException {
    drain(out);
    out.flush();
  }

  private void drain(OutputStream out) throws IOException {
    out.write(bytes, 0, size);
    size = 0;
  }

  final byte[] toBytes() {
    return Arrays.copyOf(bytes, size);
  }

  @Override
  public final String toString() {
    return new String(bytes, 0, size, StandardCharsets.UTF_8);
  }
}
