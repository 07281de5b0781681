package io.fluxfit.rows;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Skip;
import io.fluxfit.formula.Model;
import io.fluxfit.formula.syntax.Op;
import io.fluxfit.state.schema.HeldRecord;
import io.fluxfit.time.ClockSpans;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/**
 * Makes whole rows of a source's parts, by a join or an average. Values pair within their key, and
 * in a source with keys a part that has none serves them all. For one thread at a time.
 *
 * <p>After {@link #accept} or {@link #end}, call {@link #next} until it returns null.
 */
public final class Aligner {
  /** Where the readings of each key are kept. */
  public interface Shelves {
    /** Those of a key, or of "" in a source without keys; null if it has none yet. */
    @Nullable HeldReadings find(String name);

    /** Keeps a new key's readings, or says why not. It is the key of this row of the source. */
    @Nullable Skip keep(HeldReadings readings, int row);

    Iterable<HeldReadings> all();

    void changed(HeldReadings readings);
  }

  /** One part may make a row for every key, so a batch of parts comes out in pieces. */
  private static final int MOST_ROWS = 4096;

  private final WholeRows rows;
  private final Part part;
  private final Pairing pairing;
  private final Shelves shelves;
  private final List<HeldReadings> changed = new ArrayList<>();
  private final ArrayDeque<HeldReadings> ending = new ArrayDeque<>();
  private HeldReadings shared;
  private int cursor;
  private int size;

  /** For settings that it {@link #serves}. It may give the same notice many times. */
  public Aligner(Settings settings, Wanted wanted, Shelves shelves, Consumer<String> notices) {
    this.shelves = shelves;

    rows = new WholeRows(settings.model(), wanted);
    part = rows.part;
    Duration span = settings.find(Setting.AVERAGE);
    if (span == null && !settings.get(Setting.JOIN).isZero()) {
      pairing = new Join(seconds(settings.get(Setting.JOIN)), rows, notices);
    } else {
      ClockSpans clock =
          span == null ? null : new ClockSpans(seconds(span), settings.get(Setting.ZONE));
      pairing = new Average(clock, settings.get(Setting.KEEP_CODES), rows);
    }
    shared = pairing.open("");
  }

  private static double seconds(Duration time) {
    return time.getSeconds() + time.getNano() / 1e9;
  }

  /** Whether these settings ask for a join or an average. */
  public static boolean serves(Settings settings) {
    return settings.find(Setting.JOIN) != null || settings.find(Setting.AVERAGE) != null;
  }

  /** Whether the formula has a lag by time or an unwrap, which must see every reading. */
  public static boolean readsBetweenRows(Model model) {
    return model.lookbacks().stream().anyMatch(lookback -> lookback.op() != Op.ROW_LAG);
  }

  /**
   * The whole rows of a source that no engine reads; the source itself if the settings ask for
   * neither a join nor an average. Each receipt follows its rows, in an empty batch.
   */
  public static Flux<Batch> rows(Flux<Batch> parts, Settings settings, Wanted wanted) {
    return serves(settings)
        ? Flux.defer(() -> new AlignedSource(settings, wanted).rows(parts))
        : parts;
  }

  /** Takes the next parts, with their columns in reading order. */
  public void accept(Batch parts) {
    List<String> rule = parts.partRule();
    if (rule != null) rows.follow(rule);
    part.batch = parts;
    cursor = 0;
    size = parts.size();
  }

  /** No more parts will come for this key. */
  public void end(HeldReadings readings) {
    ending.add(readings);
  }

  /** No more parts will come. */
  public void end() {
    shelves.all().forEach(ending::add);
    ending.add(shared);
  }

  /** The next rows, in reading order, or null if there are no more for now. */
  public @Nullable Batch next() {
    if (cursor == size && ending.isEmpty()) return null;
    boolean hasParts = cursor < size;
    rows.begin(hasParts ? part.batch.line(cursor) : 0);
    rows.atPart = false;
    while (rows.size() < MOST_ROWS && cursor < size) take(cursor++);
    while (rows.size() < MOST_ROWS && !hasParts && !ending.isEmpty()) {
      // In one batch, all rows have keys or none has.
      if (rows.size() > 0 && rows.batch().isKeyed() == (ending.element().key == null)) break;
      pairing.end(ending.remove(), shared);
    }
    for (HeldReadings readings : changed) {
      readings.changed = false;
      shelves.changed(readings);
    }
    changed.clear();
    Batch batch = rows.batch();
    batch.setArrival(hasParts ? part.batch.arrival() : 0);
    return batch;
  }

  /** In the latest batch: the first row from here that a fit is only to predict. */
  public int nextAside(int from) {
    return rows.nextAside(from);
  }

  private void take(int row) {
    part.load(row);
    rows.atPart = true;
    Batch parts = part.batch;
    String key = parts.isKeyed() ? Objects.requireNonNullElse(parts.key(row), "") : null;
    Skip reason = parts.skipped(row);
    if (reason != null) {
      rows.skip(key, reason, parts.detail(row));
      if (reason != Skip.BETWEEN_RUNS) return;
    } else if (part.first() < 0 && part.inRun == null) {
      rows.skip(key, Skip.MISSING, "it has no column of the formula");
      return;
    }
    if (!Double.isFinite(part.time)) {
      if (reason == null) rows.skip(key, Skip.MISSING, "it has no time");
    } else if ("".equals(key)) {
      pairing.share(shared, shelves.all(), this::noteChange);
    } else {
      takeFor(key, row);
    }
  }

  private void takeFor(@Nullable String key, int row) {
    HeldReadings own = shelves.find(key == null ? "" : key);
    if (own == null) {
      own = pairing.open(key);
      Skip refusal = shelves.keep(own, row);
      if (refusal != null) {
        rows.skip(key, refusal, null);
        return;
      }
    }
    pairing.take(own, shared);
    noteChange(own);
  }

  private void noteChange(HeldReadings readings) {
    if (!readings.changed) changed.add(readings);
    readings.changed = true;
  }

  /** What belongs to no key. */
  public ByteString saveShared() {
    return shared.record().addAllPartRule(rows.rule().words()).build().toByteString();
  }

  public void restoreShared(ByteString saved) {
    HeldRecord record = parse(saved);
    if (record.getPartRuleCount() > 0) rows.follow(List.copyOf(record.getPartRuleList()));
    shared = restore("", record);
  }

  /** A key's readings, from {@link HeldReadings#save}. */
  public HeldReadings restore(@Nullable String key, ByteString saved) {
    return restore(key, parse(saved));
  }

  private HeldReadings restore(@Nullable String key, HeldRecord saved) {
    HeldReadings readings = pairing.open(key);
    if (saved.hasInRun()) readings.inRun = saved.getInRun();
    readings.read(saved);
    return readings;
  }

  private static HeldRecord parse(ByteString saved) {
    try {
      return HeldRecord.parseFrom(saved);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException(
          "the saved readings of a join or an average are damaged", e);
    }
  }
}
