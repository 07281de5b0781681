package io.fluxfit.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.zip.CRC32C;

/** One delivery from a broker, which sends it again after a reconnect until it is acknowledged. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would cost time.
record Message(
    String topic, byte[] payload, Envelope envelope, long arrivalMillis, Runnable acknowledgement)
    implements Incoming {
  /**
   * What the packet says about its delivery.
   *
   * @param packetId the same at each delivery of a message; 0 at QoS 0, which is never sent again
   * @param resent the DUP flag: the broker has tried to send it before
   * @param subscription the identifier of the subscription that it came by; 0 if there is none
   */
  record Envelope(int packetId, boolean resent, boolean retained, int subscription) {}

  /** 48 bits from the topic and the payload. Stores hold these, so the recipe must stay. */
  long fingerprint() {
    CRC32C checksum = new CRC32C();
    checksum.update(topic.getBytes(UTF_8));
    checksum.update(payload);
    return checksum.getValue() << Short.SIZE | (payload.length & 0xFFFF);
  }
}
