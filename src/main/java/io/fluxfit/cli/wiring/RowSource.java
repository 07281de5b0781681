package io.fluxfit.cli.wiring;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.read.BatchWithCells;
import java.util.List;
import reactor.core.publisher.Flux;

/** A source whose rows any command can take. They are read once, by one of these methods. */
public interface RowSource extends FitSource {
  /** The rows, with the columns of the {@link #model}. The taker calls each batch's receipt. */
  Flux<Batch> batches(Job job);

  /** The columns whose text {@link #records} gives; none where rows keep no text. */
  default List<String> columns() {
    return List.of();
  }

  /** The rows, with the text of the {@link #columns}. */
  default Flux<BatchWithCells> records(Job job) {
    return batches(job).map(batch -> new BatchWithCells(batch, List.of()));
  }

  @Override
  default Flux<Event> events(FitJob job) {
    // A source that refuses does so before the session's start writes to the store.
    Flux<Batch> batches = batches(job);
    return job.session().events(batches);
  }
}
