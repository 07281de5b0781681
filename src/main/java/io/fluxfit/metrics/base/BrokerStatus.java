package io.fluxfit.metrics.base;

/**
 * How a connection to an MQTT broker stands. What the broker has not said is NaN.
 *
 * @param qos the quality of service that it grants
 * @param sessionsLost how often it had lost the session, and the messages kept in it
 * @param expirySeconds how long it keeps the session of an absent client
 * @param askedExpirySeconds how long it was asked to
 */
public record BrokerStatus(
    boolean connected,
    double qos,
    long sessionsLost,
    double expirySeconds,
    double askedExpirySeconds) {}
