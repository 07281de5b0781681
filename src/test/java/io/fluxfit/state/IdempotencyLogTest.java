package io.fluxfit.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.fit.Skip;
import io.fluxfit.testing.MemoryStore;
import java.util.Map;
import org.junit.jupiter.api.Test;

class IdempotencyLogTest {
  private final MemoryStore store = new MemoryStore();

  @Test
  void onlyTheLatestIdsAreKept() {
    IdempotencyLog log = new IdempotencyLog();
    log.restore(store);
    for (int id = 0; id <= IdempotencyLog.MOST_IDS; id++) {
      log.add("id" + id, new IdempotencyLog.Counts(id, 1, Map.of(Skip.LATE, 1)));
      if (id % 30_000 != 0 && id < IdempotencyLog.MOST_IDS) continue;
      store.commit(log::write);
      log.markSaved();
    }
    IdempotencyLog restored = new IdempotencyLog();
    restored.restore(store);
    assertThat(restored.find("id0")).isNull();
    assertThat(restored.find("id1"))
        .isEqualTo(new IdempotencyLog.Counts(1, 1, Map.of(Skip.LATE, 1)));
  }
}
