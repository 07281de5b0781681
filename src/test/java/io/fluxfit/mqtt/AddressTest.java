package io.fluxfit.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.hivemq.client.mqtt.datatypes.MqttTopic;
import com.hivemq.client.mqtt.datatypes.MqttTopicFilter;
import io.fluxfit.fit.Anomaly;
import java.net.URLDecoder;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.NotEmpty;
import org.junit.jupiter.api.Test;

class AddressTest {
  @Test
  void takesTheTopicAsTyped() {
    assertThat(MqttUrl.parse("mqtt://my_host/a b/+/#"))
        .isEqualTo(new MqttUrl(false, false, "my_host", 1883, "a b/+/#"));
    assertThat(MqttUrl.parse("MQTTS://[::1]//a@b"))
        .isEqualTo(new MqttUrl(false, true, "::1", 8883, "/a@b"));
    assertThat(MqttUrl.parse("ws://host/a/#")).hasToString("ws://host:80/a/#");
    assertThat(MqttUrl.parse("WSS://host/a")).isEqualTo(new MqttUrl(true, true, "host", 443, "a"));
  }

  @Test
  void listsEveryFilterThatMatchesATopic() {
    assertThat(Topics.filtersMatching("a/b"))
        .containsExactlyInAnyOrder(
            "#", "a/#", "+/#", "a/b", "a/+", "+/b", "+/+", "a/b/#", "a/+/#", "+/b/#", "+/+/#");
    String deep = "/a".repeat(50);
    assertThat(Topics.filtersMatching(deep))
        .hasSizeLessThan(1_000)
        .contains(deep)
        .allMatch(filter -> MqttTopicFilter.of(filter).matches(MqttTopic.of(deep)));
  }

  @Test
  void refusesCredentialsWithoutRepeatingThem() {
    for (String password : List.of("hunter2", "hunter2/x", "hunter2@")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> MqttUrl.parse("mqtt://ann:" + password + "@host:1883/t"))
          .withMessageContaining("FLUXFIT_MQTT_PASSWORD")
          .withMessageNotContaining("hunter2");
    }
  }

  @Property(seed = "1", tries = 300)
  void aKeyStaysTextWithinItsLevel(@ForAll @NotEmpty String key) {
    TopicTemplate template = new TopicTemplate("fits/{key}/{type}");
    String topic = template.topic(new Anomaly("fit", key, "auto", 1, 0, 0, 0, null, 0));
    List<String> levels = MqttTopic.of(topic).getLevels();
    assertThat(levels).hasSize(3).endsWith("anomaly");
    assertThat(URLDecoder.decode(levels.get(1), UTF_8)).isEqualTo(key);
    assertThat(template.couldMake(topic)).isTrue();
  }

  @Test
  void refusesToPublishOnAWildcard() {
    for (String topic : List.of("fits/#", "fits/+", "fits/{sensor}"))
      assertThatIllegalArgumentException().isThrownBy(() -> new TopicTemplate(topic));
  }
}
