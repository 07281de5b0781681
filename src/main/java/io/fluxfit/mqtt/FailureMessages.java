package io.fluxfit.mqtt;

import com.hivemq.client.mqtt.exceptions.ConnectionClosedException;
import com.hivemq.client.mqtt.mqtt3.exceptions.Mqtt3ConnAckException;
import com.hivemq.client.mqtt.mqtt5.exceptions.Mqtt5ConnAckException;
import com.hivemq.client.mqtt.mqtt5.exceptions.Mqtt5DisconnectException;
import com.hivemq.client.mqtt.mqtt5.exceptions.Mqtt5PubAckException;
import com.hivemq.client.mqtt.mqtt5.exceptions.Mqtt5SubAckException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Locale;
import java.util.Objects;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Puts the client's failures into words that say what to do. */
final class FailureMessages {
  /** What Netty's native transport puts before the system's own words. */
  private static final String SYSTEM_CALL = "^\\w+\\(\\.\\.\\) failed[^:]*: ";

  private FailureMessages() {}

  /** Whether there is no broker there yet, as opposed to one that says no. */
  static boolean isAbsence(Throwable failure) {
    return find(failure, SocketException.class) != null
        || find(failure, UnknownHostException.class) != null
        || find(failure, ConnectionClosedException.class) != null;
  }

  static String explain(Throwable failure, MqttUrl url, MqttAccess access) {
    Enum<?> code = reasonCode(failure);
    if (code != null) {
      return code.name().toLowerCase(Locale.ROOT).replace('_', ' ') + advice(code.name(), access);
    }
    if (find(failure, UnknownHostException.class) != null) return "the host name is unknown";
    Throwable root = failure;
    while (root.getCause() != null) root = root.getCause();
    String words = Objects.requireNonNullElse(root.getMessage(), "the connection was closed");
    if (find(failure, CertificateException.class) != null)
      return "its certificate is not trusted (%s); `mqtt-ca` names its authority".formatted(words);
    if (find(failure, SSLException.class) != null) return "TLS failed (" + words + ")";
    if (url.webSocket() && words.toLowerCase(Locale.ROOT).contains("handshake"))
      return "the WebSocket handshake failed (%s); check the port and `mqtt-ws-path`"
          .formatted(words);
    if (words.equals(BacklogProbe.NO_ANSWER)) return words;
    if (!words.contains("CONNACK") && find(failure, ConnectionClosedException.class) == null)
      return words.replaceFirst(SYSTEM_CALL, "");
    return url.secure() || url.port() != 8883
        ? "the connection was closed"
        : "the connection was closed; port 8883 usually needs mqtts://";
  }

  private static @Nullable Enum<?> reasonCode(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof Mqtt3ConnAckException e) return e.getMqttMessage().getReturnCode();
      if (cause instanceof Mqtt5ConnAckException e) return e.getMqttMessage().getReasonCode();
      if (cause instanceof Mqtt5DisconnectException e) return e.getMqttMessage().getReasonCode();
      if (cause instanceof Mqtt5PubAckException e) return e.getMqttMessage().getReasonCode();
      if (cause instanceof Mqtt5SubAckException e)
        return e.getMqttMessage().getReasonCodes().get(0);
    }
    return null;
  }

  private static String advice(String code, MqttAccess access) {
    return switch (code) {
      case "NOT_AUTHORIZED", "BAD_USER_NAME_OR_PASSWORD" ->
          (access.username.isEmpty() ? "; set %s and %s" : "; check %s and %s")
              .formatted(MqttAccess.USERNAME, MqttAccess.PASSWORD);
      case "UNSUPPORTED_PROTOCOL_VERSION" ->
          "; try `mqtt-version " + (access.version3 ? "5`" : "3.1.1`");
      case "SESSION_TAKEN_OVER" -> "; another client has the same id";
      default -> "";
    };
  }

  private static @Nullable Throwable find(Throwable failure, Class<? extends Throwable> kind) {
    Throwable cause = failure;
    while (cause != null && !kind.isInstance(cause)) cause = cause.getCause();
    return cause;
  }
}
