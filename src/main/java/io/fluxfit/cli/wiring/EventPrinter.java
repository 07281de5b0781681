package io.fluxfit.cli.wiring;

import io.fluxfit.cli.console.WholeLineBuffer;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Settings;
import io.fluxfit.write.EventCsv;
import io.fluxfit.write.EventJson;
import io.fluxfit.write.EventText;
import io.fluxfit.write.EventWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import reactor.core.Disposable;
import reactor.core.scheduler.Schedulers;

/**
 * Prints one fit's events: in blocks when they come fast, and yet never more than a moment late.
 */
public final class EventPrinter implements AutoCloseable {
  private static final long LONGEST_WAIT_MILLIS = 20;

  private final Set<Event.Type> printed = EnumSet.noneOf(Event.Type.class);
  private final EventWriter writer;
  private Disposable flusher = () -> {};
  private boolean flushPlanned;

  EventPrinter(FitJob job) throws IOException {
    printed.addAll(job.options().emit());
    WholeLineBuffer lines = new WholeLineBuffer(job.process().console().output());
    Settings settings = job.fitter().settings();
    writer =
        switch (job.options().output()) {
          case TEXT -> new EventText(lines, settings, job.process().hasSeveralFits());
          case JSON -> EventJson.lines(lines, job.readOptions());
          case CSV -> new EventCsv(lines, settings, printed);
        };
  }

  synchronized void write(Event event) {
    if (!printed.contains(event.type())) return;
    try {
      writer.write(event);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (flushPlanned) return;
    flushPlanned = true;
    flusher =
        Schedulers.boundedElastic()
            .schedule(this::flush, LONGEST_WAIT_MILLIS, TimeUnit.MILLISECONDS);
  }

  private synchronized void flush() {
    flushPlanned = false;
    try {
      writer.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    flusher.dispose();
    writer.finish();
  }
}
