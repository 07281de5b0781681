package io.fluxfit.kafka;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The brokers and the topic that a {@link KafkaFit} reads or publishes to. {@link #parse} reads
 * {@code kafka://host[:port][,host[:port]...]/topic}.
 */
public record KafkaUrl(List<String> brokers, String topic) {
  private static final Pattern FORM =
      Pattern.compile("(?i)kafka://([\\w.:,\\[\\]-]+)/([\\w.-]{1,249})");

  /** Whether this text is meant as such a URL. */
  public static boolean isMeant(String text) {
    return text.matches("(?is)kafka://.*");
  }

  /**
   * Reads one.
   *
   * @throws IllegalArgumentException without repeating the text, which may hold a password
   */
  public static KafkaUrl parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          text.contains("@")
              ? "a Kafka URL cannot hold credentials; put them in the file of `kafka-config`"
              : "a Kafka URL has the form kafka://host:port/topic, with letters, digits, '.', '_'"
                  + " and '-' in the topic");
    }
    return new KafkaUrl(
        Arrays.stream(parts.group(1).split(",", -1))
            .map(broker -> broker.matches(".*:\\d+") ? broker : broker + ":9092")
            .toList(),
        parts.group(2));
  }

  /** The brokers, as {@code bootstrap.servers} takes them. */
  public String bootstrap() {
    return String.join(",", brokers);
  }

  @Override
  public String toString() {
    return "kafka://" + bootstrap() + "/" + topic;
  }
}
