/**
 * One fit spread over many processes by Kafka Streams. It needs the optional dependency
 * kafka-streams.
 */
@NullMarked
package io.fluxfit.kafka;

import org.jspecify.annotations.NullMarked;
