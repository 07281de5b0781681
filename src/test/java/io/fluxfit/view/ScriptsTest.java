package io.fluxfit.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Programs;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the unit tests of the page's scripts. */
class ScriptsTest {
  @ParameterizedTest
  @ValueSource(strings = {"numbers", "times", "moment"})
  void theyPass(String module) throws Exception {
    String node = Programs.require("node").toString();
    try (Fluxfit.Running tests =
        Fluxfit.start(new ProcessBuilder(node, "src/test/js/page/" + module + ".test.js"))) {
      Fluxfit.Outcome outcome = tests.await();
      assertThat(outcome.status()).as(outcome.out() + outcome.err()).isZero();
    }
  }
}
