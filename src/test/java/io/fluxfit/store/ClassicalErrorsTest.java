package io.fluxfit.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.testing.Fluxfit.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stores whose rows now get robust errors still give their writer's, if those are asked for. */
@Timeout(60)
class ClassicalErrorsTest {
  @ParameterizedTest
  @ValueSource(strings = {"half-life", "half-life-rule", "weights", "journal", "huber"})
  void areThoseOfTheRelease(String kind, @TempDir Path folder) throws IOException {
    RecordedStore store = new RecordedStore(1, kind);
    Outcome resumed =
        store.fit(RecordedStore.SECOND, store.copyTo(folder), "--errors", "classical");

    assertThat(resumed.events("result"))
        .allMatch(result -> result.get("errors").asText().equals("classical"));
    store.assertReleasedAnswer(resumed);
  }
}
