package io.fluxfit.rows;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.ingest.ColumnOrder;
import reactor.core.publisher.Flux;

/** Runs an {@link Aligner} over a source for a reader of rows that has no engine. */
final class AlignedSource {
  private final ColumnOrder order;
  private final int columns;
  private final Aligner aligner;

  AlignedSource(Settings settings, Wanted wanted) {

    order = new ColumnOrder(settings.model());
    columns = settings.model().columns().size();
    aligner =
        new Aligner(settings, wanted, new MapShelves(settings.get(Setting.MAX_KEYS)), notice -> {});
  }

  Flux<Batch> rows(Flux<Batch> parts) {
    Flux<Batch> last = made().doFirst(aligner::end);
    return parts.concatMap(this::take, 0).concatWith(last);
  }

  private Flux<Batch> take(Batch parts) {
    aligner.accept(order.toReading(parts));
    Batch done = new Batch(columns, 0);
    done.setArrival(parts.arrival());
    Batch.Receipt receipt = parts.receipt();
    if (receipt != null) done.setReceipt(receipt);
    return made().concatWithValues(done);
  }

  private Flux<Batch> made() {
    return Flux.generate(
        sink -> {
          Batch rows = aligner.next();
          while (rows != null && rows.size() == 0) rows = aligner.next();
          if (rows == null) sink.complete();
          else sink.next(order.toDeclared(rows));
        });
  }
}
