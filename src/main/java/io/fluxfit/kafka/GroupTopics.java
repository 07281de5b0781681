package io.fluxfit.kafka;

import java.util.List;
import java.util.stream.Stream;

/** The topics of one group. Kafka Streams derives the names of the internal ones. */
record GroupTopics(String group, String source) {
  String repartition() {
    return group + "-" + FitTopology.ROWS + "-repartition";
  }

  List<String> changelogs() {
    return Stream.of(FitTopology.DIRECT, FitTopology.REGROUPED)
        .flatMap(name -> Stream.of(TaskStores.names(name)))
        .map(store -> group + "-" + store + "-changelog")
        .toList();
  }
}
