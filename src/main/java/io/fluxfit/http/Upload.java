package io.fluxfit.http;

import com.fasterxml.jackson.core.JsonGenerator;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Skip;
import io.fluxfit.format.BodyDecoder;
import io.fluxfit.format.InputException;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * One post of observations. Its rows go to the fit as they arrive, or with an Idempotency-Key, as
 * one batch at the end. The answer waits for every row that was handed over, so its counts are
 * final even when it is a refusal.
 */
final class Upload {
  private static final int LONGEST_KEY = 255;
  private static final int UNZIPPED_PIECE = 1 << 17;

  /** A body that is held is decoded in parts of so many bytes, however it trickles in. */
  private static final int HELD_PART = 8 << 10;

  /** About what a batch takes besides its rows. */
  private static final int BATCH_OVERHEAD = 512;

  private final Exchange exchange;
  private final HttpHeaders headers;
  private final UploadQueue queue;
  private final Limits limits;
  private final BodyDecoder decoder;
  private final DecoderBudget.Share decoderShare;
  private final int rowBytes;
  private final @Nullable HeldBody whole;
  private final UploadQueue.RowCounts counts = new UploadQueue.RowCounts();

  /** The bytes that it buffers itself, which count against the queue's budget. */
  private final AtomicLong held = new AtomicLong();

  private volatile Mono<Void> lastBatch = Mono.empty();
  private long received;
  private long decoded;
  private long heldParts;

  /** Whether it is more than one line taken for a header. An empty JSON array is. */
  private boolean hasRowsOrLines;

  Upload(
      Exchange exchange,
      UploadQueue queue,
      DecoderBudget decoders,
      Limits limits,
      Settings settings,
      BodyDecoder decoder) {
    this.exchange = exchange;
    this.queue = queue;
    this.limits = limits;
    headers = exchange.request().requestHeaders();
    this.decoder = decoder;
    decoderShare = decoders.new Share();
    int columns = settings.model().columns().size();
    rowBytes = Double.BYTES * columns;
    String id = headers.get("Idempotency-Key");
    whole = id == null ? null : new HeldBody(id, columns, decoder);
  }

  Mono<Void> run() {
    return Flux.defer(this::pieces)
        .concatMap(this::push, 0)
        .then(Mono.defer(this::end))
        .onErrorResume(error -> lastBatch.then(Mono.error(error)))
        .then(Mono.defer(() -> lastBatch))
        .then(Mono.defer(this::confirm))
        .onErrorResume(
            error -> !exchange.response().hasSentHeaders(),
            error -> exchange.refuse(refusal(error), this::writeCounts))
        .doFinally(
            signal -> {
              queue.hold(-held.getAndSet(0));
              decoderShare.release();
            });
  }

  private Flux<ByteBuffer> pieces() {
    check();
    Flux<ByteBuffer> body =
        exchange
            .request()
            .receive()
            .timeout(limits.idle())
            .takeUntilOther(queue.ended())
            .map(ByteBuf::nioBuffer);
    String encoding = headers.get(HttpHeaderNames.CONTENT_ENCODING, "identity");
    return switch (encoding.toLowerCase(Locale.ROOT)) {
      case "identity" -> body;
      case "gzip" ->
          body.collect(ByteArrayOutputStream::new, this::gather).flatMapMany(Upload::unzip);
      default -> throw new HttpError(415, "the Content-Encoding must be gzip or none");
    };
  }

  private void check() {
    String id = whole == null ? null : whole.id;
    if (id != null && (id.isEmpty() || id.length() > LONGEST_KEY))
      throw new HttpError(400, "an Idempotency-Key has 1 to " + LONGEST_KEY + " characters");
    if (exchange.request().isMultipart())
      throw new HttpError(415, "send the rows as the body, as with curl --data-binary @FILE");
    if (exchange.query().containsKey("key"))
      throw new HttpError(400, "a post takes no key=; each row has its key in the `key` column");
    long length = Long.parseLong(headers.get(HttpHeaderNames.CONTENT_LENGTH, "0"));
    if (whole != null) checkWhole(length);
    if (length > limits.body())
      throw new HttpError(413, "the body is over " + size(limits.body()) + "; send it chunked");
    queue.checkRoom();
  }

  private void checkWhole(long bytes) {
    if (bytes <= limits.wholeBody()) return;
    throw new HttpError(
        413,
        "with gzip or an Idempotency-Key, a body and its numbers may each take "
            + size(limits.wholeBody())
            + "; send it in parts");
  }

  private static String size(long bytes) {
    return bytes >= 1 << 20 ? (bytes >> 20) + " MiB" : bytes + " bytes";
  }

  private void hold(long bytes) {
    queue.checkRoom();
    held.addAndGet(bytes);
    queue.hold(bytes);
  }

  private void gather(ByteArrayOutputStream zipped, ByteBuffer piece) {
    byte[] bytes = new byte[piece.remaining()];
    checkWhole((long) zipped.size() + bytes.length);
    hold(bytes.length);
    piece.get(bytes);
    zipped.writeBytes(bytes);
  }

  private static Flux<ByteBuffer> unzip(ByteArrayOutputStream zipped) {
    return Flux.using(
            () -> new GZIPInputStream(new ByteArrayInputStream(zipped.toByteArray()), 8_192),
            stream -> Mono.fromCallable(() -> stream.readNBytes(UNZIPPED_PIECE)).repeat())
        .takeWhile(bytes -> bytes.length > 0)
        .map(ByteBuffer::wrap)
        .onErrorMap(IOException.class, e -> new HttpError(400, "the body is not whole gzip data"))
        .subscribeOn(Schedulers.boundedElastic());
  }

  /** Completes when the next piece may be read, which is how a sender is slowed. */
  private Mono<Void> push(ByteBuffer piece) {
    queue.checkHeap();
    received += piece.remaining();
    if (whole != null) checkWhole(received);
    for (int i = piece.position(); !hasRowsOrLines && i < piece.limit(); i++)
      hasRowsOrLines = piece.get(i) == '\n' || piece.get(i) == '[';
    decoder.push(piece);
    if (whole == null || received - decoded >= HELD_PART) decode();
    decoderShare.charge(decoder);
    return queue.needsBackpressure() ? lastBatch : Mono.empty();
  }

  private void decode() {
    decoded = received;
    for (Batch batch; (batch = decoder.next()) != null; ) {
      hasRowsOrLines = true;
      long bytes = (long) batch.size() * rowBytes;
      if (whole == null) {
        lastBatch = queue.submit(batch, bytes + BATCH_OVERHEAD, counts);
      } else {
        checkWhole(whole.rows() * rowBytes + bytes);
        whole.add(batch);
        // A part has about as much room as its text had bytes.
        long room = Math.max(whole.rows() * rowBytes, received);
        hold(room - heldParts);
        heldParts = room;
      }
    }
  }

  private Mono<Void> end() {
    decoder.end();
    decode();
    if (received > 0 && !hasRowsOrLines) {
      throw new HttpError(
          400, "the body is a header and no rows; curl -d drops line ends, --data-binary does not");
    }
    if (whole != null) lastBatch = queue.submit(whole, BATCH_OVERHEAD, counts);
    return Mono.empty();
  }

  private Mono<Void> confirm() {
    if (counts.repeated) exchange.response().header("Idempotent-Replayed", "true");
    return exchange.json(
        json -> {
          json.writeStartObject();
          writeCounts(json);
          json.writeEndObject();
        });
  }

  private void writeCounts(JsonGenerator json) throws IOException {
    json.writeNumberField("accepted", counts.accepted);
    json.writeNumberField("skipped", counts.skipped);
    if (!counts.reasons.isEmpty()) {
      json.writeObjectFieldStart("reasons");
      for (Map.Entry<Skip, Long> reason : counts.reasons.entrySet())
        json.writeNumberField(reason.getKey().label(), reason.getValue());
      json.writeEndObject();
    }
    if (counts.unconfirmed > 0) json.writeNumberField("unconfirmed", counts.unconfirmed);
  }

  private HttpError refusal(Throwable error) {
    if (error instanceof TimeoutException)
      return new HttpError(408, "no data came for " + limits.idle().toSeconds() + " s");
    if (!(error instanceof IllegalArgumentException)) return HttpError.of(error);
    boolean tooLarge = error instanceof InputException input && input.isPastLimit();
    return new HttpError(tooLarge ? 413 : 400, String.valueOf(error.getMessage()));
  }
}
