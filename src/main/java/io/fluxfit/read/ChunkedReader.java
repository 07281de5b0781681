package io.fluxfit.read;

import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import io.fluxfit.format.InputException;
import io.fluxfit.read.cell.ColumnConventions;
import io.fluxfit.read.source.ByteQueue;
import io.fluxfit.read.source.ByteReader;
import io.fluxfit.read.source.ByteSource;
import io.fluxfit.read.source.FileBookmarks.FilePosition;
import io.fluxfit.read.source.Liveness;
import io.fluxfit.read.spi.Dialect;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Reads a source in chunks, has them parsed on all cores, and gives their rows in order.
 *
 * <p>A chunk is cut where a row seems to end, and parsed on the guess that it starts with one. If
 * the chunk before turns out to end inside a row, as it does inside quotes, that work is dropped
 * and the chunk is parsed again with the start of the row before it.
 */
final class ChunkedReader implements AutoCloseable {
  private static final int SMALLEST_CHUNK = 1 << 18;
  private static final int LARGEST_CHUNK = 1 << 21;
  private static final int BYTES_PER_COLUMN = 1 << 11;
  private static final int MOST_BYTES_AHEAD = 8 << 20;

  private static final class Chunk {
    final byte[] bytes;
    int length;
    boolean betweenPauses;
    @Nullable CompletableFuture<ParsedChunk> parsed;

    Chunk(int size) {
      bytes = new byte[size];
    }
  }

  private final ByteReader input;
  private final Dialect dialect;
  private final ParserPool parsers;
  private final ByteSource source;
  private final Liveness liveness;
  private final RowOrder order;
  private final RunningTotals totals;
  final ReadingReport report;
  private final boolean keyed;
  private final int chunkSize;
  private final int mostAhead;
  private final Queue<Chunk> ahead = new ArrayDeque<>();
  private final Queue<Chunk> spare = new ArrayDeque<>();

  /** What comes before the chunks ahead and is not yet parsed. */
  private final ByteQueue rest;

  /** What comes after them: the bytes beyond the latest cut. */
  private final ByteQueue carried = new ByteQueue();

  private boolean restMayHoldRows = true;
  private int retryAt;
  private boolean betweenPauses;
  private long line;
  private @Nullable FilePosition filePosition;
  private @Nullable InputException failure;
  private @Nullable InputException readFailure;

  ChunkedReader(
      ByteReader input,
      ByteQueue head,
      Dialect dialect,
      ColumnRoles roles,
      ColumnConventions conventions,
      ByteSource source,
      Liveness liveness,
      RowOrder order) {
    this.order = order;
    report = new ReadingReport(dialect, roles);
    totals = new RunningTotals(dialect, roles, source.isFollowed());
    this.input = input;
    this.rest = head;
    this.dialect = dialect;
    this.source = source;
    this.liveness = liveness;
    keyed = roles.key >= 0;
    parsers = new ParserPool(dialect, roles, conventions);
    int wanted = BYTES_PER_COLUMN * Math.max(roles.columns.length, dialect.header().size());
    chunkSize = Math.max(SMALLEST_CHUNK, Math.min(LARGEST_CHUNK, wanted));
    mostAhead = Math.min(4 * ParserPool.THREADS, MOST_BYTES_AHEAD / chunkSize);
  }

  /**
   * Passes the header, and whatever was learned before.
   *
   * @param timesGoOn whether the times of later rows may depend on those that were learned
   */
  void skipToRows(@Nullable FilePosition place, boolean timesGoOn) {
    filePosition = place;
    boolean resumes = place != null && place.learnedBytes() > dialect.dataOffset();
    line = 1 + (place != null && resumes ? place.learnedLines() : dialect.linesBefore());
    pass(dialect.dataOffset(), null);
    boolean replays = timesGoOn || totals.applies();
    if (place != null && resumes)
      pass(place.learnedBytes() - dialect.dataOffset(), replays ? new ByteQueue() : null);
  }

  private void pass(long bytes, @Nullable ByteQueue replayed) {
    for (long left = bytes; left > 0 && (rest.size() > 0 || !input.hasEnded()); ) {
      if (rest.size() == 0) rest.fill(input, SMALLEST_CHUNK);
      int end = rest.start() + (int) Math.min(left, rest.size());
      if (filePosition != null) filePosition.advance(rest.bytes(), rest.start(), end);
      left -= end - rest.start();
      if (replayed != null) replayed.append(rest.bytes(), rest.start(), end);
      rest.consumeTo(end);
      if (replayed != null) replay(replayed);
    }
  }

  private void replay(ByteQueue learned) {
    ParsedChunk parsed;
    do {
      parsed = parsers.parse(learned.bytes(), learned.start(), learned.end(), false);
      parsed.follow(order);
      totals.mark(parsed.batch());
      learned.consumeTo(parsed.end());
      parsers.recycle(parsed.batch());
    } while (parsed.full());
  }

  /** The next rows, or null at the end. It blocks while a live source is silent. */
  @Nullable BatchWithCells next() {
    while (true) {
      if (failure != null) throw failure;
      ParsedChunk parsed;
      if (restMayHoldRows) {
        parsed = parseRest();
      } else {
        readAhead();
        Chunk chunk = ahead.poll();
        if (chunk == null && readFailure != null) throw readFailure;
        if (chunk == null) return lastRow();
        parsed = take(chunk);
      }
      if (parsed != null && parsed.batch().size() > 0) return deliver(parsed);
      if (parsed != null) parsers.recycle(parsed.batch());
    }
  }

  private void readAhead() {
    // A read from a paused source blocks, so all that is at hand goes out first.
    while (ahead.size() < mostAhead
        && !input.hasEnded()
        && readFailure == null
        && (ahead.isEmpty() || !input.isPaused())) {
      Chunk chunk = spare.isEmpty() ? new Chunk(chunkSize) : spare.remove();
      int length = carried.size();
      System.arraycopy(carried.bytes(), carried.start(), chunk.bytes, 0, length);
      carried.consumeTo(carried.end());
      boolean waited = input.isPaused();
      try {
        length += input.fill(chunk.bytes, length, chunkSize - length);
      } catch (InputException broken) {
        readFailure = broken;
      }
      int cut = length == chunkSize ? dialect.likelyRowEnd(chunk.bytes, length) : 0;
      chunk.length = cut == 0 || input.hasEnded() ? length : cut;
      chunk.betweenPauses = waited && input.isPaused();
      carried.append(chunk.bytes, chunk.length, length);
      chunk.parsed = cut == 0 ? null : parsers.parseSoon(chunk.bytes, chunk.length);
      ahead.add(chunk);
    }
  }

  /** The chunk's rows if its guess held; otherwise null, and its bytes join the rest. */
  private @Nullable ParsedChunk take(Chunk chunk) {
    ParsedChunk parsed = chunk.parsed == null ? null : chunk.parsed.join();
    betweenPauses = chunk.betweenPauses;
    spare.add(chunk);
    if (parsed != null && rest.size() > 0) {
      parsers.recycle(parsed.batch());
      parsed = null;
    }
    rest.append(chunk.bytes, parsed == null ? 0 : parsed.end(), chunk.length);
    // A long document is not scanned again for each of its chunks.
    boolean waits = rest.size() < retryAt && !ahead.isEmpty();
    restMayHoldRows = parsed == null ? !waits : parsed.full();
    if (parsed != null) account(parsed, chunk.bytes, 0);
    return parsed;
  }

  private ParsedChunk parseRest() {
    ParsedChunk parsed = parsers.parse(rest.bytes(), rest.start(), rest.end(), false);
    account(parsed, rest.bytes(), rest.start());
    rest.consumeTo(parsed.end());
    restMayHoldRows = parsed.full();
    retryAt = rest.size() > LARGEST_CHUNK ? rest.size() + rest.size() / 4 : 0;
    return parsed;
  }

  private void account(ParsedChunk parsed, byte[] bytes, int from) {
    failure = parsed.number(line);
    line += parsed.lines();
    if (filePosition == null) return;
    filePosition.advance(bytes, from, parsed.end());
    if (parsed.batch().size() > 0) parsed.batch().setPosition(filePosition.position(line - 1));
  }

  /** The line that has no line end. In a log that has been rotated, it was never finished. */
  private @Nullable BatchWithCells lastRow() {
    ParsedChunk parsed = parsers.parse(rest.bytes(), rest.start(), rest.end(), true);
    rest.consumeTo(parsed.end());
    failure = parsed.number(line);
    line += parsed.lines();
    Batch batch = parsed.batch();
    if (batch.size() == 0 && failure != null) throw failure;
    if (batch.size() == 0) return null;
    if (source.isFollowed()) {
      int row = batch.size() - 1;
      batch.skip(row, Skip.MALFORMED);
      batch.explain(row, "the line was still unfinished when the log was rotated");
      if (keyed) batch.setKey(row, null);
    } else if (filePosition != null) {
      batch.setProvisional();
    }
    return deliver(parsed);
  }

  private BatchWithCells deliver(ParsedChunk parsed) {
    parsed.follow(order);
    totals.mark(parsed.batch());
    report.add(parsed);
    Batch batch = parsed.batch();
    batch.setArrival(liveness.isLive(betweenPauses) ? System.currentTimeMillis() : 0);
    batch.setReceipt((accepted, skipped) -> parsers.recycle(batch));
    return new BatchWithCells(batch, parsed.cells());
  }

  @Override
  public void close() {
    parsers.close();
  }
}
