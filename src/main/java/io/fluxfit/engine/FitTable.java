package io.fluxfit.engine;

import io.fluxfit.FitObserver;
import io.fluxfit.fit.Totals;
import io.fluxfit.state.schema.FitRecord;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The fit of each key, and the record of which have changed. Rows may wait in its regrouper, so
 * whatever looks into a fit hands them over first.
 */
final class FitTable {
  final Map<String, Slot> slots = new LinkedHashMap<>();
  final Regrouper regrouper;
  final Observers observers;
  private final FitContext context;
  private final Consumer<Slot> onFolded = this::noteChange;
  private @Nullable Set<String> changed;

  FitTable(FitContext context, List<FitObserver> watching) {
    this.context = context;
    observers = new Observers(context.settings, watching, this::totals);
    regrouper = new Regrouper(context.problem, context.budget, this::touch);
  }

  Totals totals() {
    return context.tally.totals(context.settings.name(), slots.size(), regrouper.size());
  }

  Slot open(String name) {
    Slot slot = new Slot(name, new KeyFit(context, Slot.keyOf(name)));
    slots.put(name, slot);
    return slot;
  }

  /** Notes that a fit has changed, and makes room if it has grown. */
  void touch(Slot slot) {
    noteChange(slot);
    context.budget.weigh(slot);
    keepWithinBudget();
  }

  void keepWithinBudget() {
    context.budget.enforce(slots.values(), onFolded);
  }

  private void noteChange(Slot slot) {
    observers.changed(slot);
    if (changed != null) changed.add(slot.name);
  }

  private @Nullable Slot find(String name) {
    observers.resume();
    regrouper.flush();
    return slots.get(name);
  }

  /** A key's fit, or an empty one that is not kept. */
  KeyFit fit(@Nullable String key) {
    String name = Slot.nameOf(key);
    Slot slot = find(name);
    return slot == null ? new KeyFit(context, Slot.keyOf(name)) : slot.fit;
  }

  void reset(String name) {
    Slot slot = find(name);
    if (slot == null) return;
    slot.fit.reset();
    observers.restarted(slot);
    touch(slot);
    observers.publish();
  }

  void remove(String name) {
    Slot slot = find(name);
    if (slot == null) return;
    slots.remove(name);
    context.budget.release(slot);
    if (changed != null) changed.add(name);
    observers.removed(slot);
  }

  Slot restore(String name, FitRecord saved) {
    KeyFit fit = new KeyFit(context, Slot.keyOf(name));
    try {
      fit.restore(saved);
    } catch (IndexOutOfBoundsException e) {
      throw new IllegalArgumentException("the saved state is damaged: a part is missing", e);
    }
    observers.beginRestoring();
    regrouper.flush();
    Slot slot = new Slot(name, fit);
    Slot replaced = slots.put(name, slot);
    if (replaced != null) {
      replaced.unpublished = false;
      context.budget.release(replaced);
    }
    observers.changed(slot);
    context.budget.weigh(slot);
    keepWithinBudget();
    return slot;
  }

  /** Whether a store follows its changes. */
  boolean isStored() {
    return changed != null;
  }

  Set<String> takeChangedKeys() {
    regrouper.flush();
    // The detector may keep a memory of its own.
    if (!isStored()) context.budget.allowForSnapshots(context.settings.optimizers().size() + 1);
    Set<String> taken = changed == null ? Set.of() : changed;
    changed = new LinkedHashSet<>();
    return taken;
  }
}
