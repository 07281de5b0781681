package io.fluxfit.cli.wiring;

import io.fluxfit.cli.options.JobOptions;
import io.fluxfit.fit.Batch;
import io.fluxfit.formula.Model;
import io.fluxfit.mqtt.MqttAccess;
import io.fluxfit.mqtt.MqttSink;
import io.fluxfit.mqtt.MqttSource;
import io.fluxfit.mqtt.MqttUrl;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import reactor.core.publisher.Flux;

/** An MQTT broker as the source, as the address of {@code --publish}, or as both. */
public final class MqttFeature implements Connector {

  @Option(
      names = "--mqtt-topic",
      paramLabel = "FILTER",
      description =
          "A further topic to subscribe to. Repeatable. With MQTT, --key may also be topic, or a"
              + " level of it such as topic:2.")
  private List<String> topics = List.of();

  @Option(
      names = "--mqtt-version",
      paramLabel = "V",
      description =
          "5 (the default) or 3.1.1. Credentials come from FLUXFIT_MQTT_USERNAME and"
              + " FLUXFIT_MQTT_PASSWORD.")
  private String version = "5";

  @Option(
      names = "--mqtt-client-id",
      paramLabel = "ID",
      description =
          "The name of the session, or with another kind of source, of the publisher. Default: a"
              + " random one, which --state keeps.")
  private @Nullable String clientId;

  @Option(
      names = "--mqtt-publish-client-id",
      paramLabel = "ID",
      description = "The client id for --publish, beside an MQTT source. Default: a random one.")
  private @Nullable String publisherId;

  @Option(
      names = "--mqtt-ws-path",
      paramLabel = "PATH",
      description = "The HTTP path of a ws:// or wss:// broker. Default: /mqtt.")
  private @Nullable String webSocketPath;

  @Option(
      names = "--mqtt-ca",
      paramLabel = "FILE",
      description = "PEM certificates to trust for mqtts:// and wss://. Default: those of the JDK.")
  private @Nullable Path authorities;

  @Option(
      names = "--mqtt-keystore",
      paramLabel = "FILE",
      description = "A client certificate as PKCS #12, under FLUXFIT_MQTT_KEYSTORE_PASSWORD.")
  private @Nullable Path keystore;

  private @Nullable MqttSink sink;

  @Override
  public boolean publishesTo(String url) {
    return MqttUrl.isMeant(url);
  }

  @Override
  public void connect(Job job) {
    JobOptions options = job.options();
    String publish = options.publish();
    boolean subscribes = MqttUrl.isMeant(options.source());
    MqttUrl target = publish != null && publishesTo(publish) ? MqttUrl.parse(publish) : null;
    if (subscribes) options.refuse("is for files; a broker is followed anyway", "--follow");
    else options.refuse("needs an mqtt:// source", "--mqtt-topic");
    if (target == null) options.refuse("needs --publish mqtt://", "--mqtt-publish-client-id");
    if (target == null && !subscribes) {
      options.refuse(
          "needs an mqtt:// address",
          "--mqtt-version",
          "--mqtt-client-id",
          "--mqtt-ca",
          "--mqtt-keystore");
    }
    if (!(target != null && target.webSocket())
        && !(subscribes && MqttUrl.parse(options.source()).webSocket()))
      options.refuse("needs a ws:// or wss:// address", "--mqtt-ws-path");
    if (target != null) publishOn(target, job, subscribes);
  }

  private void publishOn(MqttUrl target, Job job, boolean subscribes) {
    if (subscribes && publisherId != null && publisherId.equals(clientId)) {
      throw new IllegalArgumentException(
          "--mqtt-publish-client-id must differ from --mqtt-client-id, or each connection would"
              + " end the other");
    }
    String id = publisherId != null || subscribes ? publisherId : clientId;
    MqttSink opened = new MqttSink(target, access(job), job.name(), id);
    sink = opened;
    job.onEnd(opened);
    job.publishThrough(new Outlet(opened::send, opened::drain, opened::dropped));
    if (job.process().serves()) MetricsFeature.of(job.process()).bind(opened.meters(job.name()));
  }

  private MqttAccess access(Job job) {
    MqttAccess access = new MqttAccess(job.process().console().environment());
    if (authorities != null) access.trust(authorities);
    if (keystore != null) access.identify(keystore);
    if (webSocketPath != null) access.webSocketPath(webSocketPath);
    // The other fits keep the process up, so no supervisor would start this one again.
    if (job.process().hasSeveralFits()) access.waitForBroker();
    return access.version(version).notices(job::say);
  }

  @Override
  public @Nullable RowSource open(Job job) {
    if (!MqttUrl.isMeant(job.options().source())) return null;
    MqttSource source =
        new MqttSource(MqttUrl.parse(job.options().source()), access(job), job.readOptions());
    job.onEnd(source);
    job.watchOutage(source::outage);
    if (job.process().serves()) MetricsFeature.of(job.process()).bind(source.meters(job.name()));
    topics.forEach(source::alsoFrom);

    if (clientId != null) source.clientId(clientId);
    if (sink != null) source.ignoring(sink);
    return new BrokerSource(source, job.request().bindWithoutHeader());
  }

  private record BrokerSource(MqttSource source, Model model) implements RowSource {
    @Override
    public Flux<Batch> batches(Job job) {
      Map<String, String> marks = job.marks();
      if (marks != null) source.resumeFrom(marks);
      return source.batches(job.settings());
    }
  }
}
