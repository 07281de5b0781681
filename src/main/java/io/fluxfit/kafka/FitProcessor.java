package io.fluxfit.kafka;

import io.fluxfit.engine.ChangedResults;
import io.fluxfit.engine.KeyedEngine;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Totals;
import io.fluxfit.write.EventJson;
import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** The engine of one partition. It forwards the events that are to be published, as JSON. */
@SuppressWarnings("NullAway.Init") // Streams calls init first.
final class FitProcessor extends ContextualProcessor<String, Batch, String, byte[]> {
  /** Under the default limits of producers and brokers, a larger record fails its transaction. */
  private static final int LARGEST_EVENT = 1_000_000;

  private final TaskServices services;
  private final FitSpec spec;
  private final TaskReporter reporter;
  private final String storeName;
  private final boolean publishesResults;
  private ChangedResults changed;
  private KeyedEngine engine;
  private TaskState state;
  private long clock;
  private boolean behind;
  private long missed;
  private boolean open;

  FitProcessor(TaskServices services, String storeName) {
    this.services = services;
    spec = services.spec();
    reporter = services.reporter();
    this.storeName = storeName;
    publishesResults = spec.publishes() && spec.emitted().contains(Event.Type.RESULT);
  }

  @Override
  public void init(ProcessorContext<String, byte[]> context) {
    super.init(context);
    TaskStores stores = new TaskStores(context::getStateStore, storeName, spec);
    // A result is how the engine says that a key has expired.
    Set<Event.Type> types = EnumSet.of(Event.Type.RESULT);
    types.addAll(spec.emitted());
    engine = KeyedEngine.of(spec.fitter().engine(types));
    engine.paceObservers();
    state = new TaskState(engine, stores);
    open = true;
    clock = 0;
    changed = new ChangedResults();
    // The last owner may not have come to publish them.
    if (publishesResults) engine.keys().forEach(changed::note);
    if (publishesResults) changed.note(null);
    context.schedule(Duration.ofSeconds(1), PunctuationType.WALL_CLOCK_TIME, this::tick);
  }

  @Override
  public void process(Record<String, Batch> record) {
    Batch rows = record.value();
    long began = System.nanoTime();
    learn(rows, record.timestamp());
    state.learned(rows, System.nanoTime() - began);
    if (publishesResults) changed.note(rows.key(0));
  }

  private void learn(Batch rows, long timestamp) {
    engine.accept(rows);
    for (Event event = engine.poll(); event != null; event = engine.poll()) emit(event, timestamp);
  }

  private void tick(long now) {
    services.timer().punctuated();
    services.timer().time(() -> passTime(now));
  }

  private void passTime(long now) {
    engine.tick(engine.settings().find(Setting.EXPIRE_AFTER) == null ? now : readingTime(now));
    Set<String> expired = new LinkedHashSet<>();
    for (Event event = engine.poll(); event != null; event = engine.poll()) {
      emit(event, now);
      if (event.type() == Event.Type.RESULT) expired.add(event.key());
    }
    expired.forEach(state::expired);
    engine.catchUp();
    changed.report(engine, result -> publish(result, now));
    reportLosses();
  }

  /**
   * A key is known to be idle only up to the time to which the topic has been read. While that is
   * unknown the clock runs on, so that keys turn stale, and the engine is told to expire none.
   */
  private long readingTime(long now) {
    long read = services.watcher().readUpTo();
    boolean unknown = read == 0 || services.watcher().trouble().isPresent();
    Batch none = new Batch(engine.settings().model().columns().size(), 1);
    if (unknown) none.markBacklog();
    learn(none, now);
    // The first such tick stays at the time that was known, from which the engine excuses silence.
    if (!unknown) clock = Math.max(clock, read);
    else if (behind || clock == 0) clock = now;
    behind = unknown;
    return clock;
  }

  private void reportLosses() {
    engine.notes().forEach(reporter::once);
    Totals totals = engine.totals();
    reporter.lost(totals.skipped().keySet(), totals.missed() - missed);
    missed = totals.missed();
  }

  private void emit(Event event, long timestamp) {
    if (!spec.emitted().contains(event.type())) return;
    reporter.event(event);
    if (spec.publishes()) publish(event, timestamp);
  }

  private void publish(Event event, long timestamp) {
    byte[] json = EventJson.bytes(event);
    if (json.length <= LARGEST_EVENT) context().forward(new Record<>(event.key(), json, timestamp));
    else reporter.once("events of more than " + LARGEST_EVENT + " bytes are not published");
  }

  /** Nothing is stored or published here: the task's last transaction is over. */
  @Override
  public void close() {
    if (!open) return;
    open = false;
    if (reporter.stopping) reportLosses();
    reporter.closed(missed);
    missed = 0;
    if (reporter.stopping && engine.totals().keys() > 0) {
      engine.hurry();
      engine.finish();
      for (Event event = engine.poll(); event != null; event = engine.poll())
        if (spec.emitted().contains(event.type())) reporter.event(event);
    }
    engine.keys().forEach(engine::remove);
    engine.remove(null);
    engine.close();
  }
}
