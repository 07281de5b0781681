package io.fluxfit.engine;

import io.fluxfit.Engine;
import io.fluxfit.FitObserver;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Prediction;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Skip;
import io.fluxfit.fit.Totals;
import io.fluxfit.history.Chronicle;
import io.fluxfit.inference.FitSnapshot;
import io.fluxfit.ingest.ColumnOrder;
import io.fluxfit.ingest.FitClock;
import io.fluxfit.ingest.RunMarker;
import io.fluxfit.rows.Aligner;
import io.fluxfit.rows.HeldReadings;
import io.fluxfit.rows.Wanted;
import io.fluxfit.state.RecoverableEngine;
import io.fluxfit.state.StateCodec;
import io.fluxfit.state.schema.FitRecord;
import io.fluxfit.state.schema.TotalsRecord;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The scheduler behind {@link Engine}: it routes each row to its key's fit, and works only as far
 * as the next event.
 */
public final class KeyedEngine implements RecoverableEngine {

  private final Settings settings;
  private final Set<Event.Type> emitted;
  private final ColumnOrder order;
  private final FitContext context;
  private final Observers observers;
  private final Regrouper regrouper;
  private final Expiry expiry;
  private final @Nullable RunMarker runMarker;
  private final FitTable table;
  private final Map<String, Slot> slots;
  private final SlotShelves shelves;

  /** Under a join or an average, what makes the source's batches into those that are fed. */
  private final @Nullable Aligner aligner;

  private @Nullable StateCodec codec;

  private @Nullable Batch batch;

  /** Whether the source's latest batch is still being worked on. */
  private boolean busy;

  /** Whether the rows being fed are the aligner's. */
  private boolean aligned;

  /** The batch as its source gave it, in which rows refused for want of room are marked. */
  private @Nullable Batch given;

  private int cursor;
  private long firstRow;

  private @Nullable Slot active;

  /** Fits whose run or period has ended in a silence. */
  private final ArrayDeque<Slot> silent = new ArrayDeque<>();

  /** Fits that are to give their last result, and the results of the one whose turn it is. */
  private final ArrayDeque<Slot> closing = new ArrayDeque<>();

  private final ArrayDeque<Result> results = new ArrayDeque<>();
  private @Nullable Slot beingClosed;
  private boolean expiring;

  /** Whether the source has ended, and the {@link ParallelFinish} has yet to begin. */
  private boolean unprepared;

  private boolean replaying;
  private volatile boolean hurried;
  private Runnable pause = () -> {};

  public KeyedEngine(Settings settings, Set<Event.Type> emitted, List<FitObserver> watching) {
    this(settings, emitted, watching, HeapPool.PROCESS);
  }

  KeyedEngine(
      Settings settings, Set<Event.Type> emitted, List<FitObserver> watching, HeapPool heap) {
    this.settings = settings;
    this.emitted = emitted;
    order = new ColumnOrder(settings.model());
    context = new FitContext(settings, emitted, !watching.isEmpty(), heap);
    context.budget.histories.keepFor(watching);
    table = new FitTable(context, watching);
    expiry = new Expiry(settings.find(Setting.EXPIRE_AFTER));
    runMarker = RunMarker.of(settings);
    slots = table.slots;
    observers = table.observers;
    regrouper = table.regrouper;
    shelves = new SlotShelves(settings, table, this::refusal);
    Wanted wanted =
        emitted.contains(Event.Type.PREDICTION) ? Wanted.PAIRS_AND_INPUTS : Wanted.PAIRS;
    aligner =
        Aligner.serves(settings)
            ? new Aligner(settings, wanted, shelves, context.tally::note)
            : null;
  }

  /** The engine behind the interface, for the parts of fluxfit that need more of it. */
  public static KeyedEngine of(Engine engine) {
    return (KeyedEngine) engine;
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public void accept(Batch next) {
    if (!next.isTimed() && settings.needsTime()) next.setDefaultArrival(FitClock.now(settings));
    acceptStamped(next);
  }

  /** For a caller that has given the batch its time of arrival, where it needs one. */
  void acceptStamped(Batch next) {
    if (runMarker != null) markRuns(runMarker, next);
    begin(order.toReading(next));
    given = next;
  }

  private void markRuns(RunMarker marker, Batch next) {
    checkColumns(next);
    marker.mark(next);
  }

  /** Throws what {@link #accept} would for this batch's columns. Any thread may call it. */
  void checkColumns(Batch next) {
    order.toReading(next);
  }

  private void begin(Batch next) {
    if (busy) throw new IllegalStateException("poll until null before the next batch");
    if (observers.isPresent() && (replaying || observers.beginBatch(next)))
      context.demand = Demand.of(settings, context.problem.curved, observers.needs(emitted), true);
    busy = true;
    expiry.note(next, replaying);
    shelves.arrival = next.arrival();
    // An older journal holds rows that were joined before they were saved.
    aligned = aligner != null && !next.isJoined();
    if (aligner != null && aligned) aligner.accept(next);
    else startFeeding(next);
  }

  private void startFeeding(Batch rows) {
    batch = rows;
    cursor = 0;
    firstRow = context.tally.number(rows);
  }

  /** Goes on to the aligner's next rows, or else ends the batch. Returns whether there are any. */
  private boolean takeAligned() {
    Batch rows = aligner == null ? null : aligner.next();
    if (rows != null) {
      aligned = true;
      startFeeding(rows);
    } else if (busy) {
      busy = false;
      given = null;
      if (observers.isPresent() && !replaying) observers.endBatch();
    }
    return rows != null;
  }

  @Override
  public @Nullable Event poll() {
    observers.resume();
    Event event = nextEvent();
    observers.suspend();
    return event;
  }

  private @Nullable Event nextEvent() {
    while (true) {
      // A query hands the regrouped rows to their fits, which must not be in a descent.
      if (active == null || regrouper.size() == 0) pause();
      Event event = context.outbox.poll();
      if (event == null && active != null) {
        if (hurried) active.fit.interrupt();
        if (active.fit.takeRestart() && observers.isPresent() && !replaying)
          observers.restarted(active);
        if (!active.fit.advance()) active = null;
        continue;
      }
      if (event == null && !silent.isEmpty()) {
        active = silent.remove();
        table.touch(active);
        continue;
      }
      if (event == null && batch != null) {
        feed(batch);
        continue;
      }
      if (event == null && takeAligned()) continue;
      if (event == null) event = results.poll();
      if (event == null && !closeNext()) return null;
      if (event == null) continue;
      if (observers.isPresent() && !replaying) show(event);
      if (emitted.contains(event.type())) return event;
    }
  }

  private void show(Event event) {
    observers.tell(event);
    if (active == null || !observers.isDueAfterEvent()) return;
    observers.changed(active);
    observers.publish();
    observers.changed(active);
  }

  private void feed(Batch rows) {
    if (cursor == rows.size()) {
      batch = null;
    } else if (rows.isKeyed()) {
      feedKeyed(rows);
    } else {
      Slot unkeyed = slots.get("");
      offer(unkeyed == null ? table.open("") : unkeyed, rows, rows.size());
    }
  }

  private void feedKeyed(Batch rows) {
    boolean regroups =
        context.demand.isSilent()
            && aligner == null
            && context.budget.admitsGrowth()
            && (rows.isTimed() || !settings.needsTime())
            && !rows.isSequenced()
            && !settings.reportsOnTheWay()
            && !settings.model().readsEarlierRows();
    if (regroups) {
      cursor = regrouper.addAll(slots, rows, cursor);
      if (cursor == rows.size()) return;
    } else {
      regrouper.flush();
    }
    String key = rows.key(cursor);
    Slot slot = key == null || key.isEmpty() ? null : slots.get(key);
    if (slot == null) slot = admit(key, rows);
    if (slot == null) {
      cursor++;
      return;
    }
    int end = cursor + 1;
    int last = Math.min(rows.size(), cursor + 64);
    while (!regroups && end < last && slot.name.equals(rows.key(end))) end++;
    offer(slot, rows, end);
  }

  /** Opens a fit for the row at the cursor, or counts why not. */
  private @Nullable Slot admit(@Nullable String key, Batch rows) {
    Skip reason = rows.skipped(cursor);
    if (reason == null && key != null && !key.isEmpty()) {
      reason = refusal(key, cursor);
      if (reason == null) return table.open(key);
    }
    if (reason == null) reason = Skip.MISSING;
    if (key == null || key.isEmpty()) context.tally.noteKeyless(reason);
    context.tally.skip(reason, rows, cursor, firstRow + cursor);
    return null;
  }

  /** Why a new key, of this row of the source's batch, gets no fit; null if it does. */
  private @Nullable Skip refusal(String key, int row) {
    if (key.length() > MAX_KEY_LENGTH) return Skip.MALFORMED;
    if (slots.size() >= settings.get(Setting.MAX_KEYS)) return Skip.KEY_LIMIT;
    return replaying || context.budget.admitsKeys() ? null : refuse(row);
  }

  /** Marks a row for the journal, whose replay takes every row that is not marked. */
  private Skip refuse(int row) {
    if (given != null && table.isStored()) given.skip(row, Skip.MEMORY);
    return Skip.MEMORY;
  }

  private void offer(Slot slot, Batch rows, int end) {
    int last = aligner != null && aligned ? Math.min(end, aligner.nextAside(cursor)) : end;
    if (last == cursor) {
      slot.fit.predictAside(rows, cursor++, firstRow);
    } else if (replaying || context.budget.admitsRow(slot.fit, rows.time(cursor))) {
      if (!replaying && context.budget.isFull()) last = cursor + 1;
      cursor = slot.fit.offer(rows, cursor, last, firstRow);
    } else {
      slot.fit.refuse(aligned ? Skip.MEMORY : refuse(cursor), rows, cursor, firstRow);
      cursor++;
    }
    active = slot;
    table.touch(slot);
  }

  /** Says that nothing could be heard from this moment until the next tick. */
  void notePause(long sinceMillis) {
    expiry.paused(sinceMillis);
  }

  @Override
  public void tick(long nowMillis) {
    observers.resume();
    // A file's blocks must not depend on the clock, or the last digits would differ between runs.
    if (regrouper.isLive()) regrouper.flush();
    for (Slot slot : slots.values()) {
      if (slot.fit.tick(nowMillis)) observers.changed(slot);
      long silence = expiry.silence(slot, nowMillis);
      if (expiry.isDue(slot, silence)) expire(slot);
      else if (slot.fit.noteSilence(silence)) silent.add(slot);
    }
    expiry.ticked(nowMillis);
    expiring = true;
    context.budget.renewShare();
    table.keepWithinBudget();
    if (observers.isPresent()) observers.tick();
  }

  private void expire(Slot slot) {
    if (aligner != null && slot.held != null) aligner.end(slot.held);
    closing.add(slot);
  }

  @Override
  public void finish() {
    if (aligner != null) aligner.end();
    observers.finish();
    regrouper.release();
    // Even a source without one usable row ends in a result.
    if (slots.isEmpty() && totals().observations() == 0) table.open("");
    expiring = false;
    unprepared = true;
    closing.addAll(slots.values());
  }

  /** Cuts short the last descents of {@link #finish}, now or later. Any thread may call it. */
  public void hurry() {
    hurried = true;
  }

  /**
   * Ends a descent under way, and any later one, in a {@link
   * java.util.concurrent.CancellationException}. Any thread may call it.
   */
  void cancel() {
    context.workspace.linearizer.cancel();
  }

  @Override
  public void close() {
    observers.close();
    context.budget.close();
  }

  private boolean closeNext() {
    Slot done = beingClosed;
    if (done != null) {
      if ((emitted.contains(Event.Type.RESULT) || observers.isPresent()) && !done.fit.isReported())
        results.addAll(done.lastResults != null ? done.lastResults : done.fit.results(true));
      done.lastResults = null;
      observers.changed(done);
      if (expiring) remove(done.name);
      if (closing.isEmpty()) observers.afterClosing(expiring);
    }
    Slot next = closing.peek();
    if (next != null && next.lastResults == null && context.hasLanes && !expiring && !hurried) {
      if (unprepared) ParallelFinish.prepare(closing, pause);
      unprepared = false;
      ParallelFinish.advance(closing);
    }
    beingClosed = closing.poll();
    active = next == null || next.lastResults != null ? null : next;
    if (active != null) active.fit.finish(!expiring && !hurried);
    return done != null || next != null;
  }

  @Override
  public Totals totals() {
    return table.totals();
  }

  /** What the user should know about how rows are joined. {@link #totals} has these too. */
  public List<String> notes() {
    return context.tally.notes();
  }

  @Override
  public Map<Skip, Long> skipped() {
    return context.tally.skipped();
  }

  @Override
  public List<String> keys() {
    List<String> keys = new ArrayList<>(slots.keySet());
    keys.remove("");
    return keys;
  }

  @Override
  public boolean has(@Nullable String key) {
    return slots.containsKey(Slot.nameOf(key));
  }

  @Override
  public List<Result> results(@Nullable String key) {
    return table.fit(key).results(true);
  }

  @Override
  public List<Prediction> predict(@Nullable String key, double... variables) {
    return table.fit(key).predict(order.toReading(variables));
  }

  /** A copy of what it takes to draw this key's fit. */
  public FitSnapshot snapshot(@Nullable String key) {
    return table.fit(key).snapshot();
  }

  /** A copy of this key's history; empty unless an observer has asked for histories. */
  public Chronicle history(@Nullable String key) {
    return table.fit(key).history();
  }

  /** The rows that were skipped with no key that could be read. */
  public long rowsWithoutKey() {
    return context.tally.rowsWithoutKey();
  }

  @Override
  public void reset(@Nullable String key) {
    table.reset(Slot.nameOf(key));
  }

  @Override
  public void remove(@Nullable String key) {
    table.remove(Slot.nameOf(key));
  }

  @Override
  public Set<String> takeChangedKeys() {
    return table.takeChangedKeys();
  }

  @Override
  public byte[] save(@Nullable String key) {
    FitRecord.Builder saved = table.fit(key).save();
    HeldReadings held = shelves.find(Slot.nameOf(key));
    return codec().write(held == null ? saved : saved.setHeld(held.save()));
  }

  @Override
  public void restore(@Nullable String key, byte[] saved) {
    FitRecord record = codec().readFit(saved);
    Slot slot = table.restore(Slot.nameOf(key), record);
    if (aligner != null && !record.getHeld().isEmpty())
      slot.held = aligner.restore(Slot.keyOf(slot.name), record.getHeld());
    expiry.restored(slot);
  }

  @Override
  public void replay(Batch journaled) {
    Batch rows = order.toReading(journaled);
    observers.beginRestoring();
    replaying = true;
    begin(rows);
    while (poll() != null) {
      // Dropped.
    }
    replaying = false;
  }

  @Override
  public void catchUp() {
    observers.resume();
    observers.catchUp();
  }

  /** For many tiny batches: observers get states ten times a second, and not after each. */
  public void paceObservers() {
    observers.pace();
  }

  @Override
  public void saved() {
    observers.saved();
  }

  /** Sets what to run at each point of long work where a query may come. */
  void onPause(Runnable queries) {
    pause = queries;
  }

  @Override
  public void pause() {
    pause.run();
  }

  @Override
  public byte[] saveTotals() {
    regrouper.flush();
    TotalsRecord saved = context.tally.save();
    return StateCodec.write(
        aligner == null ? saved : saved.toBuilder().setHeld(aligner.saveShared()).build());
  }

  @Override
  public void restoreTotals(byte[] saved) {
    observers.beginRestoring();
    TotalsRecord record = StateCodec.readTotals(saved);
    context.tally.restore(record);
    if (aligner != null) aligner.restoreShared(record.getHeld());
  }

  /** Made on first use, so that a fit without state never loads the codec's library. */
  private StateCodec codec() {
    if (codec == null) codec = new StateCodec(settings, context.workspace.linearizer);
    return codec;
  }
}
