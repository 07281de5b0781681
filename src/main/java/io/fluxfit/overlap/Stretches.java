package io.fluxfit.overlap;

import io.fluxfit.Store;
import io.fluxfit.fit.Batch;
import io.fluxfit.state.FingerprintLog;
import io.fluxfit.state.FingerprintPage.TimeSpan;
import io.fluxfit.state.Fingerprints;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Cuts a pipe, which cannot be read twice, into stretches that are held while they are compared.
 * Only rows from times that the store has rows of are held, so a live pipe is not delayed.
 */
final class Stretches {
  private static final long MOST_BYTES = 16 << 20;

  /** About what a row takes beside its columns, in numbers. */
  private static final int EXTRAS = 4;

  private final List<TimeSpan> stored = new ArrayList<>();
  private final Function<Batch, Fingerprints> prints;
  private long bytes;

  Stretches(Store store, Function<Batch, Fingerprints> prints) {
    this.prints = prints;
    FingerprintLog.read(store, page -> stored.add(page.span()));
  }

  Flux<List<Batch>> cut(Flux<Batch> batches) {
    // An error would discard the batches that are held.
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    return batches
        .doOnError(failure::set)
        .onErrorComplete()
        .bufferUntil(this::endsStretch)
        .concatWith(Mono.defer(() -> Mono.justOrEmpty(failure.get()).flatMap(Mono::error)));
  }

  private boolean endsStretch(Batch batch) {
    bytes += (long) Double.BYTES * (batch.columnCount() + EXTRAS) * batch.capacity();
    boolean ends =
        bytes >= MOST_BYTES || batch.arrival() > 0 || !meetsStore(batch, batch.size() - 1);
    if (ends) bytes = 0;
    return ends;
  }

  boolean mayRepeat(List<Batch> stretch) {
    return stretch.stream().anyMatch(batch -> meetsStore(batch, 0));
  }

  private boolean meetsStore(Batch batch, int from) {
    if (stored.isEmpty()) return false;
    Fingerprints rows = prints.apply(batch);
    TimeSpan span = new TimeSpan();
    for (int row = Math.max(0, from); row < batch.size(); row++)
      if (rows.hasTime(row)) rows.widen(span, row);
    return stored.stream().anyMatch(span::meets);
  }
}
