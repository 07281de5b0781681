package io.fluxfit.format;

import io.fluxfit.fit.Batch;
import io.fluxfit.formula.Model;
import io.fluxfit.read.ChunkParser;
import io.fluxfit.read.ColumnRoles;
import io.fluxfit.read.ColumnTypeInference;
import io.fluxfit.read.FormatDetector;
import io.fluxfit.read.FormatDetector.Supply;
import io.fluxfit.read.ParsedChunk;
import io.fluxfit.read.RowOrder;
import io.fluxfit.read.RunningTotals;
import io.fluxfit.read.SpellingCheck;
import io.fluxfit.read.cell.ColumnConventions;
import io.fluxfit.read.source.ByteQueue;
import io.fluxfit.read.source.Transcoder;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.ReadRequest;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one body of text, in any format that a file may have, that arrives in pieces, and never
 * blocks. Call {@link #push} or {@link #end}, and then {@link #next} until it returns null. For one
 * thread at a time.
 */
public final class BodyDecoder {
  /** The longest line or JSON object, in bytes. Many bodies may be open at once. */
  private static final int MAX_LINE = 1 << 20;

  private static final int ALWAYS_RETRIED = 1 << 14;
  private static final int SAMPLED_ROWS = 32;

  /** A parser remembers the keys and names that it has met, up to about so many bytes. */
  private static final int PARSER_CACHE = 4 << 20;

  private static final int BYTES_PER_COLUMN = 100;

  private final ReadRequest request;
  private final boolean needsTime;
  private final RowOrder order;
  private ByteQueue pending = new ByteQueue();
  private boolean encodingKnown;
  private @Nullable Transcoder transcoder;
  private @Nullable Dialect dialect;
  private @Nullable ColumnTypeInference types;
  private int sampled;
  private boolean checksSpelling;
  private @Nullable SpellingCheck spelling;
  private int spellChecked;

  /** Null until the first rows have shown how to read them. */
  private @Nullable Supplier<ChunkParser> parsers;

  private @Nullable ChunkParser parser;
  private @Nullable RunningTotals totals;
  private @Nullable List<ParsedChunk> unsettled;
  private long bytesParsed;
  private @Nullable InputException failure;
  private long line = 1;
  private int retryAt = 1;
  private boolean ended;

  /**
   * A decoder for one body.
   *
   * @param model from {@code Formula.bindWithoutHeader}
   * @param needsTime whether rows need a time; see {@code Settings.needsTime()}
   */
  public BodyDecoder(Model model, ReadOptions options, boolean needsTime) {
    this(ReadRequest.toContinue(model, options), needsTime, new RowOrder(options.zone()));
  }

  private BodyDecoder(ReadRequest request, boolean needsTime, RowOrder order) {
    this.request = request;
    this.needsTime = needsTime;
    this.order = order;
  }

  /**
   * A new decoder for a later body of the same source. Its times go on from those of the bodies
   * before it, as through the hour that a zone repeats. Any thread may call it.
   */
  public BodyDecoder following() {
    return new BodyDecoder(request, needsTime, order);
  }

  /**
   * Makes it wrong input if no row names a column that the fit needs, while the rows name one that
   * it does not know. Such rows are held back until the body ends or 1 MiB of it has come.
   */
  public BodyDecoder refuseMisspeltColumns() {
    checksSpelling = true;
    return this;
  }

  /**
   * For a body that may yet be dropped: its times neither follow those of other bodies nor lead
   * them until the returned action runs, which corrects its batches in place.
   */
  public Runnable deferOrder() {
    List<ParsedChunk> chunks = new ArrayList<>();
    unsettled = chunks;
    return () -> chunks.forEach(chunk -> chunk.follow(order));
  }

  /** Takes a copy of the next bytes. */
  public void push(ByteBuffer bytes) {
    if (transcoder != null) {
      transcoder.push(bytes, false, pending);
      return;
    }
    pending.append(bytes);
    if (!encodingKnown && pending.size() > 1) settleEncoding();
  }

  private void settleEncoding() {
    encodingKnown = true;
    ByteQueue raw = pending;
    if (!Transcoder.isNeeded(request.options().encoding(), raw.bytes(), raw.start(), raw.end()))
      return;
    pending = new ByteQueue();
    retryAt = 1;
    transcoder = new Transcoder(request.options().encoding());
    transcoder.push(ByteBuffer.wrap(raw.bytes(), raw.start(), raw.size()), false, pending);
  }

  /** Says that the body is whole, so that its last line counts even without a line end. */
  public void end() {
    if (transcoder != null && !ended) transcoder.push(ByteBuffer.allocate(0), true, pending);
    ended = true;
  }

  /**
   * The next rows, marked with their arrival, or null if no more are whole yet.
   *
   * @throws IllegalArgumentException for wrong input, once the rows before it have been returned;
   *     an {@link InputException} tells whether a limit was passed
   */
  public @Nullable Batch next() {
    if (failure != null) throw failure;
    if (pending.size() < (ended ? 1 : retryAt)) return null;
    if (parsers == null) parsers = start();
    if (parsers != null && isSpeltRight()) {
      if (parser == null) parser = parsers.get();
      ParsedChunk parsed = parser.parse(pending.bytes(), pending.start(), pending.end(), ended);
      bytesParsed += parsed.end() - pending.start();
      spellChecked = Math.max(0, spellChecked - (parsed.end() - pending.start()));
      pending.consumeTo(parsed.end());
      failure = parsed.number(line);
      line += parsed.lines();
      if (totals != null) totals.mark(parsed.batch());
      if (unsettled == null) parsed.follow(order);
      else if (parsed.batch().size() > 0) unsettled.add(parsed);
      parsed.batch().setArrival(System.currentTimeMillis());
      retryAt = 1;
      if (parsed.batch().size() > 0) return parsed.batch();
      if (failure != null) throw failure;
    }
    // A long line that trickles in is not scanned again for each of its pieces.
    retryAt = pending.size() + 1 + (pending.size() > ALWAYS_RETRIED ? pending.size() / 8 : 0);
    return null;
  }

  /** About how much of the heap it takes between two pieces. */
  public long heldBytes() {
    long header =
        dialect == null
            ? 0
            : dialect.dataOffset() + (long) BYTES_PER_COLUMN * dialect.header().size();
    long undecoded = transcoder == null ? 0 : transcoder.heldBytes();
    return pending.bytes().length + undecoded + Math.min(bytesParsed, PARSER_CACHE) + header;
  }

  /** Lets go of the room and the caches that only make it faster. */
  public void shrink() {
    parser = null;
    bytesParsed = 0;
    if (pending.bytes().length <= 2 * pending.size()) return;
    ByteQueue rest = new ByteQueue();
    rest.append(pending.bytes(), pending.start(), pending.end());
    pending = rest;
  }

  private boolean isSpeltRight() {
    if (spelling == null || pending.size() == 0) return true;
    int from = pending.start() + spellChecked;
    spellChecked = spelling.read(pending.bytes(), from, pending.end(), ended) - pending.start();
    return isBeyond(spelling.doubt(), spelling.isSettled());
  }

  /** Whether there is no doubt. One that no further bytes may settle is a failure. */
  private boolean isBeyond(@Nullable String doubt, boolean settled) {
    if (doubt == null) return true;
    if (settled || ended || pending.size() > MAX_LINE) throw new InputException(doubt);
    return false;
  }

  private @Nullable Supplier<ChunkParser> start() {
    if (dialect == null) {
      dialect =
          FormatDetector.detect(
              pending.bytes(),
              pending.start(),
              pending.end(),
              ended ? Supply.ENDED : Supply.MORE,
              request,
              MAX_LINE);
      if (dialect == null) return null;
      pending.consumeTo(pending.start() + dialect.dataOffset());
      line += dialect.linesBefore();
    }
    ColumnRoles roles =
        ColumnRoles.live(request, dialect.header(), needsTime, dialect.timestampColumn() != null);
    if (types == null)
      types = new ColumnTypeInference(roles.names, dialect, request.options(), MAX_LINE);
    int from = pending.start() + sampled;
    from = types.read(pending.bytes(), from, pending.end(), ended, SAMPLED_ROWS);
    if (types.doubt(roles) != null)
      from = types.read(pending.bytes(), from, pending.end(), ended, Integer.MAX_VALUE);
    sampled = from - pending.start();
    if (!isBeyond(types.doubt(roles), false)) return null;
    Dialect found = dialect;
    ColumnConventions conventions = types.conventions(roles);
    types = null;
    totals = new RunningTotals(found, roles, false);
    if (checksSpelling) spelling = new SpellingCheck(found, roles, MAX_LINE);
    return () -> new ChunkParser(found, roles, conventions, MAX_LINE);
  }
}
