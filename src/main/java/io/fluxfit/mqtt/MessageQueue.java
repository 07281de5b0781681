package io.fluxfit.mqtt;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import reactor.core.Exceptions;

/**
 * Messages between the connection's thread and the fit. The taker gets all that wait, so batches
 * grow with the load and no message waits for company.
 */
final class MessageQueue {
  private static final long MOST_BYTES = 4 << 20;

  /** About what a message takes beside its payload. */
  private static final int OVERHEAD = 400;

  private List<Incoming> waiting = new ArrayList<>();
  private long bytes;
  private boolean closed;
  private @Nullable Throwable failure;

  /**
   * Waits while the queue is full. That stops the reading of the socket, which is the only way to
   * slow QoS 0 messages: the client would drop them without a word.
   */
  synchronized void put(Incoming next) {
    try {
      while (next instanceof Message && bytes >= MOST_BYTES && !closed) wait();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (closed) return;
    waiting.add(next);
    if (next instanceof Message message) bytes += OVERHEAD + message.payload().length;
    if (waiting.size() == 1) notifyAll();
  }

  /** Waits for at least one. Returns none once it is closed, or if interrupted. */
  synchronized List<Incoming> takeAll() {
    try {
      while (waiting.isEmpty() && !closed) wait();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return List.of();
    }
    if (failure != null) throw Exceptions.propagate(failure);
    if (closed) return List.of();
    List<Incoming> taken = waiting;
    waiting = new ArrayList<>();
    bytes = 0;
    notifyAll();
    return taken;
  }

  /** Closes it, and hands the cause to the taker. */
  synchronized void fail(Throwable cause) {
    if (!closed) failure = cause instanceof CompletionException ? cause.getCause() : cause;
    close();
  }

  /** What waits, and what still comes, stays unacknowledged with the broker. */
  synchronized void close() {
    closed = true;
    notifyAll();
  }
}
