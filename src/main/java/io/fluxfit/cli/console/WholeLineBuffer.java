package io.fluxfit.cli.console;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** A buffer that passes on whole lines only, so that fits which share an output never mix one. */
public final class WholeLineBuffer extends ByteArrayOutputStream {
  private static final int BLOCK = 1 << 16;

  private final OutputStream out;

  public WholeLineBuffer(OutputStream out) {
    this.out = out;
  }

  @Override
  public synchronized void write(byte[] bytes, int from, int length) {
    int whole = length;
    while (whole > 0 && bytes[from + whole - 1] != '\n') whole--;
    if (count == 0 && whole >= BLOCK) {
      pass(bytes, from, whole);
    } else {
      super.write(bytes, from, whole);
      if (whole > 0 && count >= BLOCK) flush();
    }
    super.write(bytes, from + whole, length - whole);
  }

  @Override
  public synchronized void flush() {
    pass(buf, 0, count);
    reset();
  }

  private void pass(byte[] bytes, int from, int length) {
    try {
      out.write(bytes, from, length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
