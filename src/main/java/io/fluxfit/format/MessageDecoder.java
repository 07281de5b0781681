package io.fluxfit.format;

import io.fluxfit.fit.Batch;
import io.fluxfit.formula.Model;
import io.fluxfit.read.MessageReader;
import org.jspecify.annotations.Nullable;

/**
 * Decodes whole messages: JSON, line protocol, labelled values, CSV, or one bare value. A message
 * may hold several rows. One that cannot be read becomes a malformed row, never an exception. Reuse
 * a decoder, on one thread at a time.
 */
public final class MessageDecoder {
  private final MessageReader reader;

  /**
   * A decoder for the messages of one fit.
   *
   * @param model from {@code Formula.bindWithoutHeader}
   * @param needsTime whether rows need a time; see {@code Settings.needsTime()}
   */
  public MessageDecoder(Model model, ReadOptions options, boolean needsTime) {
    reader = new MessageReader(model, options, needsTime);
  }

  /** Sets when later rows were measured if they do not say, in seconds since 1970; else now. */
  public void setDefaultTime(double seconds) {
    reader.setDefaultTime(seconds);
  }

  /**
   * Appends a message's rows to a batch; the caller sets the batch's arrival.
   *
   * @param key the rows' key, such as a topic level; if null, the key option's field gives it
   * @param bareName the field that a bare value stands for; if null, the target
   */
  public void decode(byte[] message, @Nullable String key, @Nullable String bareName, Batch into) {
    reader.decode(message, key, bareName, into);
  }
}
