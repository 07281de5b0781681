package io.fluxfit.read;

import io.fluxfit.fit.Batch;
import io.fluxfit.read.cell.ColumnConventions;
import io.fluxfit.read.cell.InputLimits;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.threads.Daemons;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** The threads that parse one source, and the parsers and batches that they reuse. */
final class ParserPool implements AutoCloseable {
  /** One thread reads and one folds, so more than eight would wait; each needs some heap too. */
  static final int THREADS =
      (int)
          Math.max(
              1,
              Math.min(
                  Math.min(8, Runtime.getRuntime().availableProcessors()),
                  Runtime.getRuntime().maxMemory() / (48 << 20)));

  private final Dialect dialect;
  private final ColumnRoles roles;
  private final ColumnConventions conventions;
  private final Queue<ChunkParser> idle = new ConcurrentLinkedQueue<>();
  private final Queue<Batch> spare = new ArrayBlockingQueue<>(4 * THREADS + 4);
  private @Nullable ExecutorService threads;
  private boolean closed;

  ParserPool(Dialect dialect, ColumnRoles roles, ColumnConventions conventions) {
    this.dialect = dialect;
    this.roles = roles;
    this.conventions = conventions;
    idle.add(newParser());
  }

  private ChunkParser newParser() {
    return new ChunkParser(dialect, roles, conventions, InputLimits.MAX_LINE);
  }

  /** Parses on the calling thread. */
  ParsedChunk parse(byte[] bytes, int from, int to, boolean last) {
    ChunkParser parser = idle.poll();
    if (parser == null) parser = newParser();
    Batch batch = spare.poll();
    if (batch == null) batch = parser.newBatch(to - from);
    batch.clear();
    ParsedChunk parsed = parser.parse(bytes, from, to, last, batch);
    idle.add(parser);
    return parsed;
  }

  /** Parses on another thread. None is started for an input that is a single chunk. */
  synchronized CompletableFuture<ParsedChunk> parseSoon(byte[] bytes, int length) {
    if (closed) throw new IllegalStateException("the input is closed");
    if (threads == null)
      threads = Executors.newFixedThreadPool(THREADS, work -> Daemons.newThread("parser", work));
    return CompletableFuture.supplyAsync(() -> parse(bytes, 0, length, false), threads);
  }

  /** Takes back a batch that nobody reads any more. Any thread may call it. */
  void recycle(Batch batch) {
    spare.offer(batch);
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (threads != null) threads.shutdown();
  }
}
