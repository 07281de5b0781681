/**
 * An event-driven streaming fitter. Start with {@link io.fluxfit.Fitter}.
 *
 * <p>The readers, the disk store, MQTT and Kafka need libraries that are optional here. A program
 * that uses one of them adds those libraries and resolves them, as with {@code --add-modules
 * ALL-MODULE-PATH}.
 */
// Reactor and Micrometer are automatic modules, and their types are part of the API.
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"})
module io.fluxfit {
  exports io.fluxfit;
  exports io.fluxfit.fit;
  exports io.fluxfit.format;
  exports io.fluxfit.formula;
  exports io.fluxfit.kafka;
  exports io.fluxfit.metrics;
  exports io.fluxfit.mqtt;
  exports io.fluxfit.optimizer;
  exports io.fluxfit.prometheus;
  exports io.fluxfit.store;

  requires transitive micrometer.core;
  requires transitive org.jspecify;
  requires transitive org.reactivestreams;
  requires transitive reactor.core;
  requires com.google.protobuf;
  requires hipparchus.core;

  // Marks by which the application's own Jackson writes events.
  requires static com.fasterxml.jackson.annotation;

  // The readers and writers.
  requires static ch.randelshofer.fastdoubleparser;
  requires static com.fasterxml.jackson.core;
  requires static com.fasterxml.jackson.databind;
  requires static org.apache.commons.compress;
  requires static org.apache.commons.io;
  requires static org.dhatim.fastexcel.reader;

  // The disk store.
  requires static java.sql;
  requires static org.xerial.sqlitejdbc;

  // MQTT.
  requires static com.hivemq.client.mqtt;
  requires static io.reactivex.rxjava2;

  // Kafka.
  requires static kafka.clients;
  requires static kafka.streams;

  // The command line and its server, which run from the class path.
  requires static info.picocli;
  requires static io.netty.buffer;
  requires static io.netty.codec;
  requires static io.netty.codec.http;
  requires static io.netty.common;
  requires static io.netty.handler;
  requires static io.netty.transport;
  requires static micrometer.registry.prometheus;
  requires static org.snakeyaml.engine;
  requires static reactor.netty.core;
  requires static reactor.netty.http;
}
