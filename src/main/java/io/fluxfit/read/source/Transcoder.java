package io.fluxfit.read.source;

import io.fluxfit.format.InputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** Turns text into UTF-8 piece by piece, and never blocks. A byte-order mark outranks a name. */
public final class Transcoder {
  private static final int LONGEST_MARK = 4;

  private final @Nullable Charset named;
  private final ByteQueue pending = new ByteQueue();
  private @Nullable CharsetDecoder decoder;

  public Transcoder(@Nullable Charset named) {
    this.named = named;
  }

  /** Whether text that starts so may need one. UTF-8 has neither of the two highest bytes. */
  public static boolean isNeeded(@Nullable Charset named, byte[] bytes, int from, int to) {
    return named != null || (to - from > 1 && (bytes[from] & bytes[from + 1] & 0xFE) == 0xFE);
  }

  /** Appends as much of the text as is whole. */
  public void push(ByteBuffer piece, boolean last, ByteQueue out) {
    pending.append(piece);
    if (decoder == null) {
      if (pending.size() < LONGEST_MARK && !last) return;
      decoder =
          charset()
              .newDecoder()
              .onMalformedInput(CodingErrorAction.REPLACE)
              .onUnmappableCharacter(CodingErrorAction.REPLACE);
    }
    ByteBuffer in = ByteBuffer.wrap(pending.bytes(), pending.start(), pending.size());
    CharBuffer text =
        CharBuffer.allocate((int) (in.remaining() * (double) decoder.maxCharsPerByte()) + 2);
    decoder.decode(in, text, last);
    pending.consumeTo(in.position());
    out.append(StandardCharsets.UTF_8.encode(text.flip()));
  }

  /** The bytes that it holds between two pieces. */
  public int heldBytes() {
    return pending.bytes().length;
  }

  private Charset charset() {
    int end = pending.start() + Math.min(pending.size(), LONGEST_MARK);
    try {
      String marked =
          ByteOrderMarks.charsetName(Arrays.copyOfRange(pending.bytes(), pending.start(), end));
      if (marked != null) return Charset.forName(marked);
      return named == null ? StandardCharsets.UTF_8 : named;
    } catch (NoClassDefFoundError absent) {
      throw new InputException(
          "text in another encoding than UTF-8 needs the library commons-io:commons-io");
    }
  }

  /** A class of its own, so that only such text loads the library. */
  private static final class ByteOrderMarks {
    static @Nullable String charsetName(byte[] start) {
      try (BOMInputStream text =
          BOMInputStream.builder()
              .setByteArray(start)
              .setByteOrderMarks(
                  ByteOrderMark.UTF_8,
                  ByteOrderMark.UTF_16LE,
                  ByteOrderMark.UTF_16BE,
                  ByteOrderMark.UTF_32LE,
                  ByteOrderMark.UTF_32BE)
              .get()) {
        return text.getBOMCharsetName();
      } catch (IOException impossible) {
        throw new UncheckedIOException(impossible);
      }
    }
  }
}
