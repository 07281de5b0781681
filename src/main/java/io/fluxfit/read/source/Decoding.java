package io.fluxfit.read.source;

import io.fluxfit.format.InputException;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.read.workbook.SheetText;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * How a source's bytes become UTF-8 text.
 *
 * @param columns the names by which a workbook's sheet is chosen
 * @param notes is told what the user should know
 */
public record Decoding(ReadOptions options, List<String> columns, Consumer<String> notes) {
  /** So many bytes must be free to push back. */
  static final int SIGNATURE = 4;

  private static final byte[] ZIP = {'P', 'K', 3, 4};

  /** The text: the bytes themselves, unless they are a workbook or have another encoding. */
  InputStream text(PushbackInputStream bytes, boolean followed) throws IOException {
    byte[] start = new byte[SIGNATURE];
    int count = 0;
    // Most text shows itself by its first byte, and a slow pipe is not waited for longer.
    for (int c; count < SIGNATURE && (count == 0 || start[0] == 'P' || start[0] < 0); ) {
      if ((c = bytes.read()) < 0) break;
      start[count++] = (byte) c;
    }
    bytes.unread(start, 0, count);
    if (Arrays.equals(start, ZIP) || "xlsx".equals(options.format())) return sheet(bytes, followed);
    if (options.sheet() != null)
      throw new InputException("`sheet` is for a workbook, and this is none");
    if (!Transcoder.isNeeded(options.encoding(), start, 0, count)) return bytes;
    return new Transcoded(bytes, new Transcoder(options.encoding()));
  }

  private InputStream sheet(InputStream bytes, boolean followed) {
    if (followed)
      throw new InputException("a workbook is rewritten whole, so it cannot be followed");
    try {
      return SheetText.open(bytes, options.sheet(), columns, notes);
    } catch (NoClassDefFoundError absent) {
      throw new InputException("a workbook needs the library org.dhatim:fastexcel-reader");
    }
  }

  /** Unlike a reader's stream, it gives what has come and does not wait to fill a buffer. */
  static final class Transcoded extends InputStream {
    private final InputStream source;
    private final Transcoder transcoder;
    private final ByteQueue text = new ByteQueue();
    private final byte[] piece = new byte[1 << 16];
    private boolean ended;

    Transcoded(InputStream source, Transcoder transcoder) {
      this.source = source;
      this.transcoder = transcoder;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      while (text.size() == 0 && !ended) {
        int count = source.read(piece);
        ended = count < 0;
        transcoder.push(ByteBuffer.wrap(piece, 0, Math.max(0, count)), ended, text);
      }
      if (text.size() == 0) return -1;
      int count = Math.min(length, text.size());
      System.arraycopy(text.bytes(), text.start(), into, offset, count);
      text.consumeTo(text.start() + count);
      return count;
    }

    @Override
    public int available() {
      return text.size();
    }
  }
}
