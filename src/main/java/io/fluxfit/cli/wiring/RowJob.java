package io.fluxfit.cli.wiring;

import io.fluxfit.fit.Batch;
import io.fluxfit.read.BatchWithCells;
import io.fluxfit.rows.Aligner;
import io.fluxfit.rows.Wanted;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

/** A job that goes through its source's rows itself, with no session. */
public abstract class RowJob extends Job {
  /** What is done with each batch. It is the source's again afterwards. */
  protected interface BatchTaker {
    void take(BatchWithCells rows) throws IOException;
  }

  protected RowJob(ProcessContext process) {
    super(process);
  }

  /** Opens the source, once the connectors are ready. */
  protected final RowSource connectAndOpen() {
    if (options().source().equals("http")) {
      throw new IllegalArgumentException(
          "only fit takes the source http, and then answers at /api/fits/NAME/predict");
    }
    connect();
    return open();
  }

  /**
   * Takes the rows until they end or the job is stopped. Each batch is acknowledged after its step.
   */
  protected final void forEach(Flux<BatchWithCells> rows, BatchTaker step) {
    Sinks.One<Boolean> stopped = Sinks.one();
    if (!begin(() -> stopped.tryEmitValue(true))) return;
    rows.takeUntilOther(stopped.asMono()).doOnNext(next -> take(next, step)).blockLast();
  }

  private static void take(BatchWithCells rows, BatchTaker step) {
    try {
      step.take(rows);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Batch.Receipt receipt = rows.batch().receipt();
    if (receipt != null) receipt.acknowledge(rows.batch().size(), 0);
  }

  /** The source's rows, joined or averaged where that is asked for, and with no text. */
  protected final Flux<BatchWithCells> wholeRows(RowSource source, Wanted wanted) {
    return Aligner.rows(source.batches(this), settings(), wanted)
        .map(batch -> new BatchWithCells(batch, List.of()));
  }
}
