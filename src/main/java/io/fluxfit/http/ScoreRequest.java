package io.fluxfit.http;

import com.fasterxml.jackson.core.JsonGenerator;
import io.fluxfit.assess.ResultCheck;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Score;
import io.fluxfit.format.BodyDecoder;
import io.fluxfit.format.InputException;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.write.EventJson;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.io.IOException;
import java.util.concurrent.TimeoutException;
import reactor.core.publisher.Mono;

/** One post of rows to check a result against. They are scored as they arrive, and not learned. */
final class ScoreRequest {
  private final Exchange exchange;
  private final Result result;
  private final ResultCheck check;
  private final BodyDecoder decoder;
  private final DecoderBudget.Share share;
  private long rows;

  ScoreRequest(Exchange exchange, Result result, ReadOptions options, DecoderBudget decoders) {
    this.exchange = exchange;
    this.result = result;
    check = new ResultCheck(result);
    ReadOptions whole =
        options.toBuilder().pivot(null).partial(false).sequence(null).runs(null).build();
    decoder =
        new BodyDecoder(result.model(), whole, result.model().needsTime()).refuseMisspeltColumns();
    share = decoders.new Share();
  }

  Mono<Void> run(Limits limits) {
    if (exchange.request().requestHeaders().contains(HttpHeaderNames.CONTENT_ENCODING))
      throw new HttpError(415, "send the rows to score with no Content-Encoding");
    return exchange
        .request()
        .receive()
        .timeout(limits.idle())
        .doOnNext(this::push)
        .then(Mono.fromRunnable(this::end))
        .onErrorMap(TimeoutException.class, slow -> new HttpError(408, "the body has stalled"))
        .onErrorMap(IllegalArgumentException.class, ScoreRequest::refusal)
        .then(Mono.defer(() -> exchange.json(this::write)))
        .doFinally(signal -> share.release());
  }

  private static HttpError refusal(IllegalArgumentException wrong) {
    boolean tooLarge = wrong instanceof InputException input && input.isPastLimit();
    return new HttpError(tooLarge ? 413 : 400, String.valueOf(wrong.getMessage()));
  }

  private void push(ByteBuf piece) {
    decoder.push(piece.nioBuffer());
    decode();
    share.charge(decoder);
  }

  private void end() {
    decoder.end();
    decode();
  }

  private void decode() {
    for (Batch batch = decoder.next(); batch != null; batch = decoder.next()) {
      rows += batch.size();
      check.add(batch);
    }
  }

  private void write(JsonGenerator json) throws IOException {
    Score score = check.score();
    json.writeStartObject();
    json.writeStringField("type", "score");
    json.writeStringField("fit", result.fit());
    json.writeStringField("key", result.key());
    json.writeNumberField("n", score.holdoutN());
    json.writeNumberField("skipped", rows - score.holdoutN());
    EventJson.field(json, "rmse", score.holdoutRmse());
    EventJson.field(json, "bias", score.holdoutBias());
    EventJson.field(json, "coverage", score.holdoutCoverage());
    json.writeStringField("problem", exchange.worded(score.problem()));
    json.writeEndObject();
  }
}
