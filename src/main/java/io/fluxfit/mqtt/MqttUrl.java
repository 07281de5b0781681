package io.fluxfit.mqtt;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * {@code mqtt[s]://host[:port]/topic}, or {@code ws[s]://} for MQTT over WebSocket. The topic is
 * taken as typed, because {@code #}, {@code +} and spaces mean something else in a URL than in a
 * topic.
 */
public record MqttUrl(boolean webSocket, boolean secure, String host, int port, String topic) {
  private static final Pattern FORM =
      Pattern.compile(
          "(?i)(mqtt|ws)(s?)://(?:\\[([0-9a-f:.]+)]|([\\w.-]+))(?::(\\d{1,5}))?/(.+)",
          Pattern.DOTALL);

  /** Whether this text is meant as such a URL. */
  public static boolean isMeant(String text) {
    return text.matches("(?is)(mqtt|ws)s?://.*");
  }

  /**
   * Reads one.
   *
   * @throws IllegalArgumentException without repeating the text, which may hold a password
   */
  public static MqttUrl parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          text.contains("@")
              ? "an MQTT URL cannot hold credentials; set %s and %s"
                  .formatted(MqttAccess.USERNAME, MqttAccess.PASSWORD)
              : "an MQTT URL has the form mqtt://host:port/topic, with mqtts:// for TLS and ws[s]:// for WebSocket");
    }
    boolean webSocket = parts.group(1).equalsIgnoreCase("ws");
    boolean secure = !parts.group(2).isEmpty();
    int usualPort = webSocket ? (secure ? 443 : 80) : (secure ? 8883 : 1883);
    int port = parts.group(5) != null ? Integer.parseInt(parts.group(5)) : usualPort;
    if (port < 1 || port > 65_535)
      throw new IllegalArgumentException("an MQTT port is between 1 and 65535");
    String host = parts.group(parts.group(3) != null ? 3 : 4);
    return new MqttUrl(webSocket, secure, host, port, parts.group(6));
  }

  String broker() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }

  /** A sentence of which the broker is the subject. */
  String about(String predicate) {
    return "the MQTT broker at " + broker() + " " + predicate;
  }

  @Override
  public String toString() {
    return (webSocket ? "ws" : "mqtt") + (secure ? "s://" : "://") + broker() + "/" + topic;
  }
}
