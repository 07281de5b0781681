package io.fluxfit.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.format.ReadOptions;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class JoinedPostsTest {
  @Test
  void postsOfPartsMakeRowsAndARepeatedOneChangesNothing() throws Exception {
    ReadOptions parts = ReadOptions.builder().partial(true).time("t").build();
    try (Served served =
        new Served(Served.line().join(Duration.ofSeconds(30)), parts, Limits.USUAL, null)) {
      assertThat(
              served
                  .client
                  .post("t,x\n0,1\n", "Idempotency-Key", "first")
                  .json()
                  .path("accepted")
                  .asInt())
          .isOne();
      served.client.post("{\"t\":10,\"y\":3}");
      served.client.post("t,x,note\n100,2,a\n");
      served.client.post("t,x\n0,1\n", "Idempotency-Key", "first");
      served.client.post("t,y\n110,5\n");
      assertThat(served.client.post("t,y\n200,9\n").body()).contains("unpaired");
      assertThat(served.client.result().at("/params/a").asDouble()).isCloseTo(2, within(1e-9));
      assertThat(served.n()).isEqualTo(2);
    }
  }
}
