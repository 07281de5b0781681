package io.fluxfit.http;

import com.fasterxml.jackson.core.JsonGenerator;
import io.fluxfit.text.Printable;
import io.fluxfit.write.EventJson;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/**
 * A request that has passed the guards, and the ways to answer it.
 *
 * @param name the segment that stood for {@code {name}} in the route's path
 * @param wording rewrites a message for the client
 */
record Exchange(
    HttpServerRequest request,
    HttpServerResponse response,
    String name,
    Map<String, List<String>> query,
    UnaryOperator<String> wording) {

  /** Writes a JSON value. */
  interface JsonBody {
    void write(JsonGenerator json) throws IOException;
  }

  /** A parameter of the query, or null. */
  @Nullable String parameter(String parameter) {
    List<String> values = query.get(parameter);
    if (values == null) return null;
    if (values.size() > 1) throw new HttpError(400, parameter + " is given more than once");
    return values.get(0);
  }

  /** The key asked for, or null. An empty one is more likely an unset variable than a wish. */
  @Nullable String key() {
    String key = parameter("key");
    if (key != null && key.isEmpty()) throw new HttpError(400, "key is empty");
    return key;
  }

  @Nullable String worded(@Nullable String message) {
    return message == null ? null : Printable.message(wording.apply(message));
  }

  Mono<Void> send(String contentType, byte[] body) {
    return response
        .header(HttpHeaderNames.CONTENT_TYPE, contentType)
        .sendByteArray(Mono.just(body))
        .then();
  }

  Mono<Void> json(JsonBody value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(128);
    try (JsonGenerator json = EventJson.generator(bytes)) {
      value.write(json);
      json.writeRaw('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return send("application/json", bytes.toByteArray());
  }

  /** Answers with the refusal's status and message, followed by these further fields. */
  Mono<Void> refuse(HttpError refusal, JsonBody fields) {
    response.status(refusal.status);
    HttpHeaders headers = response.responseHeaders();
    if (refusal.status == 429 || refusal.status == 503) headers.set(HttpHeaderNames.RETRY_AFTER, 1);
    if (refusal.status == 408) response.keepAlive(false);
    if (refusal.status == 401) {
      headers.add(HttpHeaderNames.WWW_AUTHENTICATE, "Bearer realm=\"fluxfit\"");
      headers.add(HttpHeaderNames.WWW_AUTHENTICATE, "Basic realm=\"fluxfit\", charset=\"UTF-8\"");
    }
    return json(
        json -> {
          json.writeStartObject();
          json.writeStringField("error", worded(refusal.getMessage()));
          fields.write(json);
          json.writeEndObject();
        });
  }
}
