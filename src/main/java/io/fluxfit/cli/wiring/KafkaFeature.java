package io.fluxfit.cli.wiring;

import io.fluxfit.cli.options.FitOptions;
import io.fluxfit.fit.Event;
import io.fluxfit.formula.Model;
import io.fluxfit.kafka.KafkaFit;
import io.fluxfit.kafka.KafkaSink;
import io.fluxfit.kafka.KafkaUrl;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import reactor.core.publisher.Flux;

/** A Kafka topic as the source, as the address of {@code --publish}, or as both. */
public final class KafkaFeature extends PublishingFeature {
  @Option(
      names = "--kafka-config",
      paramLabel = "FILE",
      description = "A properties file of Kafka client and Streams settings, security included.")
  private @Nullable Path config;

  @Override
  public boolean publishesTo(String url) {
    return KafkaUrl.isMeant(url);
  }

  @Override
  public void prepare(FitJob job) {
    FitOptions options = job.options();
    String publish = options.publish();
    if (KafkaUrl.isMeant(options.source())) {
      options.refuse("is not for Kafka, which keeps the state itself", "--state");
      options.refuse("is for files; a topic is followed anyway", "--follow");
      options.refuse("needs every key in one process, and Kafka spreads them", "--report");
      if (job.process().serves()) {
        SharedServer.of(job.process())
            .fit(job)
            .explainAbsence(
                "Kafka spreads this fit over processes; see /metrics or its --publish topic");
      }
      if (publish != null && !publishesTo(publish)) {
        throw new IllegalArgumentException(
            "--publish must be a kafka:// topic here: events are written in the same transaction"
                + " as their rows are read");
      }
    } else if (publish != null && publishesTo(publish)) {
      KafkaSink sink = new KafkaSink(KafkaUrl.parse(publish), clientSettings(), job::say);
      job.onEnd(sink);
      publisher = new EventPublisher(job, sink::send);
      dropped = sink::dropped;
    } else {
      options.refuse("needs a kafka:// address", "--kafka-config");
    }
  }

  private Map<String, String> clientSettings() {
    Properties properties = new Properties();
    if (config != null) {
      try (Reader text = Files.newBufferedReader(config)) {
        properties.load(text);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    Map<String, String> settings = new HashMap<>();
    for (String name : properties.stringPropertyNames())
      settings.put(name, properties.getProperty(name));
    return settings;
  }

  @Override
  public @Nullable FitSource source(FitJob job) {
    FitOptions options = job.options();
    if (!KafkaUrl.isMeant(options.source())) return null;
    KafkaFit fit =
        new KafkaFit(KafkaUrl.parse(options.source()), job.readOptions(), clientSettings());
    if (options.publish() != null) fit.publishTo(KafkaUrl.parse(options.publish()));
    job.watchOutage(fit::outage);
    return new KafkaSource(
        fit.notices(job::say), job.formula().bindWithoutHeader(job.readOptions().params()));
  }

  private record KafkaSource(KafkaFit fit, Model model) implements FitSource {
    /** It runs on the subscriber's thread, which is the job's own. */
    @Override
    public Flux<Event> events(FitJob job) {
      return Flux.create(
          sink -> {
            try {
              sink.onCancel(fit::stop);
              fit.run(job.fitter(), Set.copyOf(job.options().emit()), sink::next);
              sink.complete();
            } catch (IOException | InterruptedException e) {
              sink.error(e);
            }
          });
    }

    @Override
    public void stop() {
      fit.stop();
    }
  }
}
