package io.fluxfit.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fluxfit.state.Identity;
import io.fluxfit.state.StateCodec;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;

/**
 * The layout of one task's stores. A key is a byte for the shelf, a number and a name, so each
 * shelf is read in the order of its numbers.
 */
final class TaskStores {
  /** The format, and the settings that give the rest its meaning, by name. */
  private static final byte IDENTITY = 'i';

  /** Closed pages of the journal, by number. */
  static final byte JOURNAL = 'j';

  /** Snapshots, by the number of the piece and the fit's key. */
  static final byte SNAPSHOTS = 's';

  private static final String FORMAT_NAME = "format";

  /**
   * Ends the name of the store that holds only the open page. All else is written once, and would
   * crowd that page out of the cache.
   */
  private static final String CACHED = "-page";

  /** It changes with every record, so it is cached too. The page's own keys have one byte. */
  private static final Bytes POSITION = Bytes.wrap("position".getBytes(UTF_8));

  record EntryKey(long number, String name) {}

  /** The offset of the next record. A topic that is deleted and made again gets another id. */
  record NextOffset(Uuid topicId, long offset) {}

  private final KeyValueStore<Bytes, byte[]> store;
  private final KeyValueStore<Bytes, byte[]> cached;
  private final Identity identity;
  private final Map<String, String> saved = new LinkedHashMap<>();
  private final boolean empty;
  private boolean claimed;

  /**
   * Opens the stores.
   *
   * @throws IllegalArgumentException if they were made for another fit, or by a later release
   */
  TaskStores(Function<String, KeyValueStore<Bytes, byte[]>> byName, String name, FitSpec spec) {
    store = byName.apply(name);
    cached = byName.apply(name + CACHED);
    identity = spec.identity();
    read(IDENTITY, (place, value) -> saved.put(place.name(), new String(value, UTF_8)));
    empty = saved.isEmpty();
    if (empty) return;
    int format = StateCodec.readable(Integer.parseInt(saved.getOrDefault(FORMAT_NAME, "0")));
    claimed = format == StateCodec.FORMAT;
    String difference = identity.differenceFrom(saved);
    if (difference != null) {
      throw new IllegalArgumentException(
          "the state of %s was made for %s; go back to that, or use another `name`"
              .formatted(spec.applicationId(), difference));
    }
  }

  /** Adds the stores of this name to a topology, and returns their names. */
  static String[] declare(StreamsBuilder builder, String name) {
    builder.addStateStore(inMemory(name));
    builder.addStateStore(inMemory(name + CACHED).withCachingEnabled());
    return names(name);
  }

  static String[] names(String name) {
    return new String[] {name, name + CACHED};
  }

  private static StoreBuilder<KeyValueStore<Bytes, byte[]>> inMemory(String name) {
    return Stores.keyValueStoreBuilder(
        Stores.inMemoryKeyValueStore(name), Serdes.Bytes(), Serdes.ByteArray());
  }

  /**
   * Writes the settings and this release's format, once. Call it before each write, so that they
   * share its transaction. A store that has never seen a record is still free for any formula.
   */
  void claim() {
    if (claimed) return;
    claimed = true;
    put(key(IDENTITY, 0, FORMAT_NAME), Integer.toString(StateCodec.FORMAT).getBytes(UTF_8));
    // Snapshots of format 1 go on needing the settings that they were made under.
    if (empty)
      identity
          .values()
          .forEach((name, value) -> put(key(IDENTITY, 0, name), value.getBytes(UTF_8)));
  }

  static Bytes key(byte shelf, long number, String name) {
    byte[] text = name.getBytes(UTF_8);
    return Bytes.wrap(
        ByteBuffer.allocate(1 + Long.BYTES + text.length)
            .put(shelf)
            .putLong(number)
            .put(text)
            .array());
  }

  /** Null removes the value. */
  void put(Bytes key, byte @Nullable [] value) {
    store.put(key, value);
  }

  /** The settings that they were first made for. */
  Map<String, String> madeFor() {
    return saved;
  }

  /** Whether they had never seen a record when they were opened. */
  boolean isEmpty() {
    return empty;
  }

  @Nullable NextOffset position() {
    byte[] value = cached.get(POSITION);
    if (value == null) return null;
    ByteBuffer saved = ByteBuffer.wrap(value);
    return new NextOffset(new Uuid(saved.getLong(), saved.getLong()), saved.getLong());
  }

  void save(NextOffset position) {
    cached.put(
        POSITION,
        ByteBuffer.allocate(3 * Long.BYTES)
            .putLong(position.topicId().getMostSignificantBits())
            .putLong(position.topicId().getLeastSignificantBits())
            .putLong(position.offset())
            .array());
  }

  OpenPage openPage(long number) {
    return new OpenPage(cached, number);
  }

  byte[] get(Bytes key) {
    byte[] value = store.get(key);
    if (value == null) throw new IllegalArgumentException("a part of the saved state is missing");
    return value;
  }

  void read(byte shelf, BiConsumer<EntryKey, byte[]> each) {
    try (KeyValueIterator<Bytes, byte[]> entries =
        store.range(key(shelf, 0, ""), key(shelf, Long.MAX_VALUE, ""))) {
      while (entries.hasNext()) {
        KeyValue<Bytes, byte[]> entry = entries.next();
        ByteBuffer key = ByteBuffer.wrap(entry.key.get()).position(1);
        each.accept(new EntryKey(key.getLong(), UTF_8.decode(key).toString()), entry.value);
      }
    }
  }
}
