package io.fluxfit.kafka;

import io.fluxfit.fit.Batch;
import io.fluxfit.formula.Model;
import io.fluxfit.state.BatchCodec;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.jspecify.annotations.Nullable;

/**
 * Rows whose key is their record's are fitted where they are. The others, which have a key from a
 * field or none, go through a repartition topic to meet the rest of their fit. The shape is the
 * same for all options, so that a change of options always meets the old stores and is refused.
 */
final class FitTopology {
  /** The two ways on from the reader. Their stores and changelog topics are named after them. */
  static final String DIRECT = "direct";

  static final String REGROUPED = "regrouped";

  /** The repartition topic is named after this. */
  static final String ROWS = "rows";

  private FitTopology() {}

  static Topology of(TaskServices services, @Nullable String output) {
    FitSpec spec = services.spec();
    GroupTopics topics = services.topics();
    StreamsBuilder builder = new StreamsBuilder();
    String[] directStores = TaskStores.declare(builder, DIRECT);
    String[] regroupedStores = TaskStores.declare(builder, REGROUPED);
    // The default would stop at a record that has no timestamp, at every start.
    Consumed<byte[], byte[]> records =
        Consumed.with(Serdes.ByteArray(), Serdes.ByteArray())
            .withTimestampExtractor(
                (record, latest) ->
                    record.timestamp() >= 0 ? record.timestamp() : System.currentTimeMillis());
    KStream<String, Batch> rows =
        builder.stream(topics.source(), records)
            .process(
                () -> new RereadFilter<byte[], byte[]>(services, topics.source(), DIRECT),
                directStores)
            .process(() -> new RecordReader(spec, services.reporter()));

    KStream<String, byte[]> direct =
        rows.process(() -> new FitProcessor(services, DIRECT), Named.as(DIRECT), directStores);
    KStream<String, byte[]> regrouped =
        rows.peek((key, batch) -> {}, Named.as(REGROUPED))
            .repartition(
                Repartitioned.with(Serdes.String(), batches(spec.fitter().settings().model()))
                    .withName(ROWS))
            .process(
                () -> new RereadFilter<String, Batch>(services, topics.repartition(), REGROUPED),
                regroupedStores)
            .process(() -> new FitProcessor(services, REGROUPED), regroupedStores);
    if (output != null) {
      direct.to(output, Produced.with(Serdes.String(), Serdes.ByteArray()));
      regrouped.to(output, Produced.with(Serdes.String(), Serdes.ByteArray()));
    }
    return builder.build();
  }

  static Serde<Batch> batches(Model model) {
    BatchCodec codec = new BatchCodec(model);
    return Serdes.serdeFrom(
        (topic, batch) -> codec.write(batch), (topic, bytes) -> codec.read(bytes));
  }
}
