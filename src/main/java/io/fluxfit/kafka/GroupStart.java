package io.fluxfit.kafka;

import io.fluxfit.kafka.client.ClusterAdmin;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/**
 * The group as it was before this process joined it, for state that holds no position.
 *
 * @param lastSavedMillis the latest timestamp in its changelogs; the largest long if it is unknown
 */
record GroupStart(Map<TopicPartition, Long> offsets, long lastSavedMillis) {
  /**
   * Where offsets are missing and a partition begins after the state was saved, it also sets them.
   * The first transaction makes the state look newer, even if it fails.
   */
  static GroupStart settle(ClusterAdmin cluster, GroupTopics topics) {
    Map<TopicPartition, Long> offsets = cluster.committed(topics.group());
    long saved = -1;
    try {
      for (String changelog : topics.changelogs())
        saved = Math.max(saved, cluster.latestTimestamp(changelog));
    } catch (UnsupportedVersionException olderBroker) {
      return new GroupStart(offsets, Long.MAX_VALUE);
    }
    if (saved < 0) return new GroupStart(offsets, saved);
    Map<TopicPartition, Long> unread = new HashMap<>();
    for (String topic : List.of(topics.source(), topics.repartition()))
      unread.putAll(cluster.startsLaterThan(topic, saved));
    unread.keySet().removeAll(offsets.keySet());
    if (!unread.isEmpty()) cluster.commitIfEmpty(topics.group(), unread);
    offsets.putAll(unread);
    return new GroupStart(offsets, saved);
  }
}
