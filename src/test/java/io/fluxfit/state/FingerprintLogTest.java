package io.fluxfit.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.Fitter;
import io.fluxfit.Store.Shelf;
import io.fluxfit.fit.Batch;
import io.fluxfit.formula.Model;
import io.fluxfit.ingest.ColumnOrder;
import io.fluxfit.testing.Line;
import io.fluxfit.testing.MemoryStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FingerprintLogTest {
  private static final Model MODEL = Fitter.of(Line.FORMULA, "x").build().settings().model();

  private final MemoryStore store = new MemoryStore();

  private static Batch rows(int from, int to) {
    Batch batch = new Batch(2, to - from);
    for (int i = from; i < to; i++) {
      int row = batch.addRow();
      batch.set(0, row, Line.x(i));
      batch.set(1, row, Line.y(i));
      batch.setSerial(row, 1.8e9 + 60 * i);
    }
    return batch;
  }

  private static List<Long> expected(Batch batch) {
    Fingerprints prints = new Fingerprints(batch, MODEL, new ColumnOrder(MODEL));
    List<Long> all = new ArrayList<>();
    for (int row = 0; row < batch.size(); row++)
      all.addAll(List.of(prints.values(row), prints.moment(row)));
    return all;
  }

  private List<Long> stored() {
    List<Long> all = new ArrayList<>();
    FingerprintLog.read(
        store,
        page ->
            page.visit(
                true, true, (values, moment, file, opens) -> all.addAll(List.of(values, moment))));
    return all;
  }

  private void save(Batch batch, int mostPages) {
    FingerprintLog log = new FingerprintLog(store, MODEL, mostPages);
    log.add(batch, "file", key -> true);
    store.commit(log::write);
  }

  @Test
  void theHashesAreThoseThatStoresHold() {
    Batch batch = Batch.of(new double[] {1.5}, new double[] {-0.1});
    batch.setKey(0, "roof");
    batch.setSerial(0, 1.8e9);
    assertThat(expected(batch)).containsExactly(244544422435875L, -3243541875311113533L);
  }

  @Test
  void anyTimesAndKeysComeBack() {
    Random random = new Random(1);
    Batch batch = rows(0, 10_000);
    for (int row = 0; row < batch.size(); row++) {
      batch.setSerial(row, random.nextGaussian() * Math.pow(10, random.nextInt(25)));
      batch.setKey(row, "k" + random.nextInt(100));
    }
    save(batch, 100);
    assertThat(stored()).isEqualTo(expected(batch));
  }

  @Test
  void pagesWrittenAheadOfACrashDoNotCount() {
    save(rows(0, 3_000), 100);
    FingerprintLog crashing = new FingerprintLog(store, MODEL, 100);
    crashing.add(rows(50_000, 70_000), "another", key -> true);
    store.commit(crashing::writeAhead);
    assertThat(stored()).isEqualTo(expected(rows(0, 3_000)));
    save(rows(3_000, 9_000), 100);
    assertThat(stored()).isEqualTo(expected(rows(0, 9_000)));
  }

  @Test
  void aRowTakesSevenBytesAndOnlyTheLatestAreKept() {
    for (int from = 0; from < 40_000; from += 8_000) save(rows(from, from + 8_000), 4);
    assertThat(store.texts(Shelf.FINGERPRINTS)).hasSize(4);
    int kept = stored().size() / 2;
    assertThat(kept).isGreaterThan(4 * FingerprintPage.BYTES * 10 / 71);
    assertThat(stored()).isEqualTo(expected(rows(40_000 - kept, 40_000)));
  }
}
