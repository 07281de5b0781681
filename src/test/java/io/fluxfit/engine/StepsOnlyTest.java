package io.fluxfit.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.Fitter;
import io.fluxfit.Session;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Setting;
import io.fluxfit.testing.MemoryStore;
import io.fluxfit.testing.Table;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StepsOnlyTest {
  @Test
  void aStoredFitKeepsItsStatisticsForLaterRuns() {
    Fitter fitter = Fitter.of(Table.LINE, "x").with(Setting.STEPS_ONLY, true).build();
    try (Session session = fitter.session(Set.of(Event.Type.STEP), new MemoryStore(), Map.of())) {
      assertThat(session.settings().get(Setting.STEPS_ONLY)).isFalse();
    }
  }
}
