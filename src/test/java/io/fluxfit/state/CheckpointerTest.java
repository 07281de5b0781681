package io.fluxfit.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.Fitter;
import io.fluxfit.Store.Shelf;
import io.fluxfit.engine.KeyedEngine;
import io.fluxfit.fit.Batch;
import io.fluxfit.testing.Line;
import io.fluxfit.testing.MemoryStore;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CheckpointerTest {
  private final MemoryStore store = new MemoryStore();
  private KeyedEngine engine;
  private Checkpointer checkpointer;

  CheckpointerTest() {
    engine = newEngine();
    checkpointer = new Checkpointer(engine, store, new IdempotencyLog(), Map.of());
  }

  private static KeyedEngine newEngine() {
    return new KeyedEngine(Fitter.of(Line.FORMULA, "x").build().settings(), Set.of(), List.of());
  }

  private void crash() {
    engine = newEngine();
    checkpointer = new Checkpointer(engine, store, new IdempotencyLog(), Map.of());
  }

  private void learn(String key, Map<String, String> marks) {
    Batch batch = Batch.of(new double[] {1}, new double[] {2});
    batch.setKey(0, key);
    batch.setMarks(marks);
    engine.accept(batch);
    assertThat(engine.poll()).isNull();
    checkpointer.learned(batch, 0);
  }

  @Test
  void expiredKeysLeaveNothingBehind() {
    for (int key = 0; key < 5_000; key++) {
      learn("k" + key, Map.of());
      engine.remove("k" + (key - 10));
      checkpointer.commit();
      assertThat(store.texts(Shelf.JOURNAL)).hasSizeLessThan(200);
      assertThat(store.texts(Shelf.FITS)).hasSizeLessThan(100);
      if (key % 997 == 0) crash();
    }
    crash();
    assertThat(engine.keys()).hasSize(10).contains("k4990", "k4999");
    assertThat(store.texts(Shelf.FITS)).containsOnlyKeys(engine.keys());
    assertThat(engine.totals().observations()).isEqualTo(5_000);
  }

  @Test
  void aKeyThatExpiresAndReturnsKeepsOnlyItsNewRows() {
    for (int key = 0; key < 50; key++) learn("k" + key, Map.of());
    checkpointer.flush();
    engine.remove("k0");
    checkpointer.noteChangedKeys();
    learn("k0", Map.of());
    checkpointer.flush();
    crash();
    assertThat(engine.results("k0").get(0).n()).isEqualTo(1);
  }

  @Test
  void marksAreSavedWithTheirRowsAndRemovedByEmptyText() {
    learn("k", Map.of("a", "1", "b", "2"));
    assertThat(store.marks()).isEmpty();
    checkpointer.commit();
    learn("k", Map.of("a", ""));
    checkpointer.commit();
    assertThat(store.marks()).isEqualTo(Map.of("b", "2"));
  }
}
