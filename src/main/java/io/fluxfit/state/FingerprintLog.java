package io.fluxfit.state;

import io.fluxfit.Store;
import io.fluxfit.Store.Shelf;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Skip;
import io.fluxfit.formula.Model;
import io.fluxfit.ingest.ColumnOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The fingerprints of the rows that were learned from files, in their order.
 *
 * <p>Full pages may be stored ahead of the fits, to keep them off the heap. The open page is stored
 * only together with the fits, and pages from its number on do not count.
 */
public final class FingerprintLog {
  /** 512 MiB. */
  static final int MOST_PAGES = 1 << 15;

  private static final int MOST_UNSAVED_PAGES = 256;

  private final Model model;
  private final ColumnOrder order;
  private final int mostPages;
  private final List<FingerprintPage> unsaved = new ArrayList<>();
  private FingerprintPage open;
  private long savedNumber;
  private boolean changed;

  FingerprintLog(Store store, Model model, int mostPages) {
    this.model = model;
    this.mostPages = mostPages;
    order = new ColumnOrder(model);
    FingerprintPage saved = openPage(store);
    open = saved == null ? FingerprintPage.first() : saved;
    savedNumber = open.number;
  }

  private static @Nullable FingerprintPage openPage(Store store) {
    List<byte[]> saved = new ArrayList<>();
    store.read(Shelf.OPEN_FINGERPRINTS, (name, page) -> saved.add(page));
    return saved.isEmpty() ? null : FingerprintPage.of(saved.get(0));
  }

  /** Whether no row of a file has been saved. */
  public static boolean isEmpty(Store store) {
    return openPage(store) == null;
  }

  /** Visits the saved pages, oldest first. */
  public static void read(Store store, Consumer<FingerprintPage> each) {
    FingerprintPage last = openPage(store);
    if (last == null) return;
    store.read(
        Shelf.FINGERPRINTS,
        (name, saved) -> {
          if (Long.parseLong(name) < last.number) each.accept(FingerprintPage.of(saved));
        });
    each.accept(last);
  }

  /** Adds a batch's rows but for repeats. Those of a key that was refused are holes. */
  void add(Batch batch, String fileName, Predicate<@Nullable String> admitted) {
    Fingerprints prints = new Fingerprints(batch, model, order);
    long file = Fingerprints.hash(fileName);
    for (int row = 0; row < batch.size(); row++) {
      if (batch.skipped(row) == Skip.REPEATED) continue;
      if (open.isFull()) {
        unsaved.add(open);
        open = open.next();
      }
      long values = admitted.test(batch.key(row)) ? prints.values(row) : Fingerprints.HOLE;
      open.add(file, prints.isTimed(), values, prints.time(row), prints.key(row));
      changed = true;
    }
  }

  /** Whether it is time to {@link #writeAhead}. */
  boolean isLarge() {
    return unsaved.size() >= MOST_UNSAVED_PAGES;
  }

  void writeAhead(Store.Changes changes) {
    for (FingerprintPage page : unsaved)
      changes.put(Shelf.FINGERPRINTS, Long.toString(page.number), page.save());
  }

  void write(Store.Changes changes) {
    if (!changed) return;
    writeAhead(changes);
    changes.put(Shelf.OPEN_FINGERPRINTS, "", open.save());
    for (long old = Math.max(0, savedNumber - mostPages); old < open.number - mostPages; old++)
      changes.remove(Shelf.FINGERPRINTS, Long.toString(old));
  }

  /** A commit has saved the full pages, and with {@code whole}, the open one. */
  void markSaved(boolean whole) {
    unsaved.clear();
    if (!whole) return;
    savedNumber = open.number;
    changed = false;
  }
}
