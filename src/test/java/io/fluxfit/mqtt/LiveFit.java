package io.fluxfit.mqtt;

import io.fluxfit.Engine;
import io.fluxfit.Fitter;
import io.fluxfit.Session;
import io.fluxfit.Store;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Totals;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.testing.Programs;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A fit on a broker's messages, in this process. */
final class LiveFit implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(60);
  static final Fitter LINE = Fitter.of("y = a*x + b", "x").build();

  final List<String> notices = new CopyOnWriteArrayList<>();
  final MqttSource source;

  /** The acknowledgements of learned messages wait for this. */
  volatile CompletableFuture<Void> acknowledging = CompletableFuture.completedFuture(null);

  /** Whether the latest batch was marked as backlog. */
  volatile boolean behind;

  /** The marks of the batches whose receipts have come, and which a store therefore has. */
  private final Map<String, String> saved = new ConcurrentHashMap<>();

  private Session session;

  LiveFit(String url, String version) {
    this(url, new MqttAccess(Map.of()).version(version), ReadOptions.defaults());
  }

  LiveFit(String url, MqttAccess access, ReadOptions options) {
    source = new MqttSource(MqttUrl.parse(url), access.notices(notices::add), options);
  }

  /** Starts it, and waits for its subscription. */
  LiveFit start(Fitter fitter, @Nullable Store store) throws InterruptedException {
    Set<Event.Type> types = Set.of(Event.Type.RESULT);
    if (store != null) source.resumeFrom(store.marks());
    session = store == null ? fitter.session(types) : fitter.session(types, store, Map.of());
    session.events(source.batches(fitter.settings()).doOnNext(this::watch)).subscribe();
    awaitNotice("subscribed");
    return this;
  }

  private void watch(Batch batch) {
    behind = batch.isBacklog();
    Batch.Receipt receipt = batch.receipt();
    Map<String, String> marks = batch.marks();
    batch.setReceipt(
        (accepted, skipped) -> {
          saved.putAll(marks);
          var unused = acknowledging.thenRun(() -> receipt.acknowledge(accepted, skipped));
        });
  }

  void awaitNotice(String words) throws InterruptedException {
    Programs.await(words, PATIENCE, () -> notices.stream().anyMatch(n -> n.contains(words)));
  }

  /** The notice of a subscription can come before its filter is saved. */
  void awaitSaved(String filter) throws InterruptedException {
    String word = URLEncoder.encode(filter, StandardCharsets.UTF_8);
    Programs.await(
        filter, PATIENCE, () -> saved.values().stream().anyMatch(mark -> mark.contains(word)));
  }

  Totals totals() {
    return session.ask(Engine::totals).block();
  }

  Result result() {
    return session.ask(engine -> engine.results(null).get(0)).block();
  }

  Totals await(Predicate<Totals> condition) throws InterruptedException {
    Programs.await("the rows", PATIENCE, () -> condition.test(totals()));
    return totals();
  }

  @Override
  public void close() {
    source.close();
    session.close();
  }
}
