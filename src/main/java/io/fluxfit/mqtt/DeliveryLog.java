package io.fluxfit.mqtt;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Recognises the messages that a broker sends again, by the packet id and the fingerprint of the
 * latest ones. Content alone would not do, since a sensor may send one reading for ever.
 *
 * <p>The log is a ring of blocks. Each block is a store's mark, saved with the rows that it names.
 */
final class DeliveryLog {
  private static final String MARK = "mqtt-deliveries:";
  private static final int VERSION = 1;
  private static final int BLOCK = 128;

  /**
   * Brokers count packet ids up to 65,535 and start again, so the log must be shorter than that.
   */
  private static final int BLOCKS = 400;

  private static final int LENGTH = BLOCK * BLOCKS;

  /** Among fewer messages, that a content is unique does not show that it cannot recur. */
  private static final int FEWEST_FOR_UNIQUENESS = 100;

  private static final int ID_MASK = 0xFFFF;

  /** Each is a fingerprint above a packet id, and 0 where there is none. */
  private final long[] entries = new long[LENGTH];

  /** Where each packet id was last entered. */
  private final int[] places = new int[ID_MASK + 1];

  private final BitSet unsaved = new BitSet();
  private long count;

  /** How many entries, from the first, are of an earlier lap of the packet ids. */
  private long lapped;

  /** Whether every message since the session was resumed has had an equal in the log. */
  private boolean resuming;

  /** Whether the broker has shown that it went back to an earlier save of its queue. */
  private boolean rolledBack;

  DeliveryLog(Map<String, String> marks) {
    Map<Long, String> blocks = new TreeMap<>();
    marks.forEach(
        (name, mark) -> {
          if (!name.startsWith(MARK)) return;
          List<String> words = MarkWords.parse(mark, VERSION).words();
          blocks.put(Long.valueOf(words.get(0)), words.get(1));
        });
    blocks.forEach(
        (first, text) -> {
          count = first;
          LongBuffer saved = ByteBuffer.wrap(Base64.getUrlDecoder().decode(text)).asLongBuffer();
          while (saved.hasRemaining()) add(saved.get());
        });
    unsaved.clear();
  }

  void resume() {
    resuming = true;
    rolledBack = false;
  }

  /** For a new session, whose packet ids have nothing to do with the old ones. */
  void clear() {
    unsaved.set(0, (int) Math.min(BLOCKS, (count + BLOCK - 1) / BLOCK));
    Arrays.fill(entries, 0);
    count = 0;
    lapped = 0;
    resuming = false;
  }

  /** Whether this message has come before. If not, it is entered. */
  boolean isRepeat(Message.Envelope envelope, long fingerprint) {
    if (envelope.packetId() == 0) return false;
    long entry = fingerprint << Short.SIZE | envelope.packetId();
    int place = places[envelope.packetId()];
    if (entries[place] != entry || number(place) < lapped) resuming = false;
    else if (envelope.resent()) return true;
    // A broker that crashed has forgotten what it sent, and so does not set the flag.
    if (resuming && (rolledBack || isUnique(entry))) {
      rolledBack = true;
      return true;
    }
    add(entry);
    return false;
  }

  /** Whether no other entry has its content or its packet id, so that no new message would. */
  private boolean isUnique(long entry) {
    int alike = 0;
    for (int place = 0; place < Math.min(count, LENGTH) && alike < 2; place++) {
      long difference = entries[place] ^ entry;
      if (difference >>> Short.SIZE == 0 || (difference & ID_MASK) == 0) alike++;
    }
    return alike == 1 && count >= FEWEST_FOR_UNIQUENESS;
  }

  private void add(long entry) {
    int id = (int) (entry & ID_MASK);
    // A broker with a full queue spends ids on the messages that it drops, and so laps the log.
    long settled = count - Protocol5.WINDOW;
    if (!resuming && (entries[places[id]] & ID_MASK) == id) {
      long earlier = number(places[id]);
      if (earlier >= lapped && earlier < settled) lapped = settled;
    }
    int place = (int) (count++ % LENGTH);
    entries[place] = entry;
    places[id] = place;
    unsaved.set(place / BLOCK);
  }

  /** How many entries came before the one in this place. */
  private long number(int place) {
    return place + (count - 1 - place) / LENGTH * LENGTH;
  }

  /** Adds the marks that have changed since the last call. */
  void takeMarks(Map<String, String> into) {
    unsaved.stream().forEach(block -> into.put(MARK + block, mark(block * BLOCK)));
    unsaved.clear();
  }

  private String mark(int start) {
    if (count <= start) return "";
    long first = number(start);
    int size = (int) Math.min(BLOCK, count - first);
    ByteBuffer bytes = ByteBuffer.allocate(size * Long.BYTES);
    bytes.asLongBuffer().put(entries, start, size);
    String text = Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.array());
    return new MarkWords(VERSION, List.of(Long.toString(first), text)).text();
  }
}
