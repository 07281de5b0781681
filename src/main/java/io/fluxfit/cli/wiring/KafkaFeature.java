package io.fluxfit.cli.wiring;

import io.fluxfit.cli.options.JobOptions;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Event;
import io.fluxfit.formula.Model;
import io.fluxfit.kafka.KafkaFit;
import io.fluxfit.kafka.KafkaUrl;
import io.fluxfit.kafka.client.KafkaSink;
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
public final class KafkaFeature implements Connector {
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
  public void connect(Job job) {
    JobOptions options = job.options();
    String publish = options.publish();
    boolean consumes = KafkaUrl.isMeant(options.source());
    if (consumes) options.refuse("is for files; a topic is followed anyway", "--follow");
    if (consumes && job instanceof FitJob fit) {
      checkSpread(fit);
    } else if (publish != null && publishesTo(publish)) {
      KafkaUrl target = KafkaUrl.parse(publish);
      if (consumes && target.equals(KafkaUrl.parse(options.source())))
        throw new IllegalArgumentException(
            "it would read its own output; publish to another topic");
      KafkaSink opened = new KafkaSink(target, clientSettings(), job::say);
      job.onEnd(opened);
      job.publishThrough(new Outlet(opened::send, opened::drain, opened::dropped));
    } else if (!consumes) {
      options.refuse("needs a kafka:// address", "--kafka-config");
    }
  }

  /** Refuses what a fit cannot do once Kafka spreads it over processes. */
  private void checkSpread(FitJob job) {
    JobOptions options = job.options();
    options.refuse("is not for Kafka, which keeps the state itself", "--state");
    options.refuse("needs every key in one process, and Kafka spreads them", "--report");
    if (job.process().serves()) {
      SharedServer.of(job.process())
          .fit(job)
          .explainAbsence(
              "Kafka spreads this fit over processes; see /metrics or its --publish topic");
    }
    String publish = options.publish();
    if (publish != null && !publishesTo(publish)) {
      throw new IllegalArgumentException(
          "--publish must be a kafka:// topic here: events are written in the same transaction"
              + " as their rows are read");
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
  public @Nullable RowSource open(Job job) {
    JobOptions options = job.options();
    if (!KafkaUrl.isMeant(options.source())) return null;
    KafkaUrl url = KafkaUrl.parse(options.source());
    KafkaFit fit = new KafkaFit(url, job.readOptions(), clientSettings()).notices(job::say);
    if (job instanceof FitJob && options.publish() != null)
      fit.publishTo(KafkaUrl.parse(options.publish()));
    job.watchOutage(fit::outage);
    return new KafkaSource(fit, job.request().bindWithoutHeader());
  }

  private record KafkaSource(KafkaFit fit, Model model) implements RowSource {
    @Override
    public Flux<Batch> batches(Job job) {
      return fit.batches(job.settings());
    }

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
