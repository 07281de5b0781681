/** Kafka's plain clients: the administration of topics and groups, and a producer of events. */
@NullMarked
package io.fluxfit.kafka.client;

import org.jspecify.annotations.NullMarked;
