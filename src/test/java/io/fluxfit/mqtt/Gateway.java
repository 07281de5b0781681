package io.fluxfit.mqtt;

import io.fluxfit.testing.Mosquitto;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;
import reactor.netty.DisposableServer;
import reactor.netty.http.Http11SslContextSpec;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.WebsocketServerSpec;
import reactor.netty.http.websocket.WebsocketInbound;
import reactor.netty.http.websocket.WebsocketOutbound;
import reactor.netty.tcp.SslProvider.GenericSslContextSpec;
import reactor.netty.tcp.TcpClient;

/**
 * A WebSocket front for a broker, which can also misbehave. The tests' Mosquitto is built without
 * WebSocket, and never shortens a session's expiry in its answer.
 */
final class Gateway implements AutoCloseable {
  private static final byte SESSION_EXPIRY = 0x11;

  private final int brokerPort;
  private final String scheme;
  private final DisposableServer server;
  private final List<Connection> links = new CopyOnWriteArrayList<>();
  private volatile int expirySeconds;
  private volatile CompletableFuture<Boolean> flowing = CompletableFuture.completedFuture(true);

  /** With TLS if there is a certificate, whose key is in key.pem beside it. */
  Gateway(Mosquitto broker, @Nullable Path certificate) {
    brokerPort = broker.port();
    scheme = certificate == null ? "ws" : "wss";
    WebsocketServerSpec spec = WebsocketServerSpec.builder().protocols("mqtt").build();
    HttpServer http =
        HttpServer.create()
            .host("127.0.0.1")
            .route(routes -> routes.ws("/mqtt", this::relay, spec));
    if (certificate != null) {
      GenericSslContextSpec<?> tls =
          Http11SslContextSpec.forServer(
              certificate.toFile(), certificate.resolveSibling("key.pem").toFile());
      http = http.secure(builder -> builder.sslContext(tls));
    }
    server = http.bindNow();
  }

  String url(String topic) {
    return scheme + "://127.0.0.1:" + server.port() + "/" + topic;
  }

  Gateway limitSessionsTo(int seconds) {
    expirySeconds = seconds;
    return this;
  }

  /** Holds back what the broker sends, until {@link #resume} or {@link #hangUp}. */
  void fallSilent() {
    flowing = new CompletableFuture<>();
  }

  void resume() {
    flowing.complete(true);
  }

  void hangUp() {
    links.forEach(Connection::dispose);
    resume();
  }

  private Mono<Void> relay(WebsocketInbound in, WebsocketOutbound out) {
    return TcpClient.newConnection()
        .host("127.0.0.1")
        .port(brokerPort)
        .connect()
        .doOnNext(links::add)
        .flatMap(
            link ->
                Mono.firstWithSignal(
                    link.outbound().sendByteArray(in.receive().asByteArray()).then(),
                    out.sendObject(
                            link.inbound()
                                .receive()
                                .asByteArray()
                                .delayUntil(bytes -> Mono.fromFuture(flowing, true))
                                .index((n, bytes) -> n == 0 ? withExpiry(bytes) : bytes)
                                .map(Unpooled::wrappedBuffer)
                                .map(BinaryWebSocketFrame::new))
                        .then()));
  }

  /** Adds the property to a short CONNACK, whose lengths are its second and fifth bytes. */
  private byte[] withExpiry(byte[] connAck) {
    if (expirySeconds == 0) return connAck;
    int added = 1 + Integer.BYTES;
    return ByteBuffer.allocate(connAck.length + added)
        .put(connAck)
        .put(SESSION_EXPIRY)
        .putInt(expirySeconds)
        .put(1, (byte) (connAck[1] + added))
        .put(4, (byte) (connAck[4] + added))
        .array();
  }

  @Override
  public void close() {
    hangUp();
    server.disposeNow();
  }
}
