package io.fluxfit.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fluxfit.engine.EventHub;
import io.fluxfit.fit.Event;
import io.fluxfit.write.EventJson;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import reactor.core.publisher.Flux;

/** The body of a response of server-sent events. */
final class EventStream {
  private static final Duration HEARTBEAT = Duration.ofSeconds(15);
  private static final byte[] DATA = "data: ".getBytes(UTF_8);
  private static final byte[] END = "\n\n".getBytes(UTF_8);
  private static final byte[] COMMENT = ":\n\n".getBytes(UTF_8);

  /** Follows the last event, and ends the comments with it. */
  private static final byte[] LAST = {};

  private EventStream() {}

  /**
   * Its first comment tells the client that it is subscribed.
   *
   * @param runs as {@link EventHub#follow} gives them
   */
  static Flux<byte[]> body(Flux<List<Object>> runs) {
    Flux<byte[]> comments =
        Flux.interval(HEARTBEAT).onBackpressureDrop().map(beat -> COMMENT).startWith(COMMENT);
    return Flux.merge(
            1, runs.map(EventStream::chunk).onErrorComplete().concatWithValues(LAST), comments)
        .takeWhile(chunk -> chunk.length > 0);
  }

  private static byte[] chunk(List<Object> run) {
    ByteArrayOutputStream chunk = new ByteArrayOutputStream(256);
    for (Object item : run) {
      chunk.writeBytes(DATA);
      chunk.writeBytes(
          item instanceof Event event
              ? EventJson.bytes(event)
              : ("{\"type\":\"missed\",\"count\":" + item + "}").getBytes(UTF_8));
      chunk.writeBytes(END);
    }
    return chunk.toByteArray();
  }
}
