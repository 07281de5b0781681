package io.fluxfit.kafka;

import io.fluxfit.kafka.client.ClusterAdmin;

/** What the tasks of one process share. */
record TaskServices(
    FitSpec spec,
    GroupTopics topics,
    TaskReporter reporter,
    ClusterAdmin cluster,
    GroupStart start,
    GroupWatcher watcher,
    TransactionTimer timer) {}
