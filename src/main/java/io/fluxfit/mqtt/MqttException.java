package io.fluxfit.mqtt;

import java.io.IOException;
import java.io.UncheckedIOException;

/** A broker cannot be reached or has refused. The message is for users, and holds no secret. */
final class MqttException extends UncheckedIOException {
  private static final long serialVersionUID = 1;

  MqttException(String message) {
    // The client's own exception stays out, since it can describe the CONNECT packet.
    super(message, new IOException(message));
  }
}
