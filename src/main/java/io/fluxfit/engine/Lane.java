package io.fluxfit.engine;

import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.inference.Assessor;
import io.fluxfit.inference.ResidualBins;
import io.fluxfit.ingest.Stage;
import io.fluxfit.ingest.Tally;
import io.fluxfit.solve.Workspace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.Schedulers;

/**
 * The buffers that some keys share, which keeps a key small. Keys of different lanes can work at
 * the same time, and no result depends on its lane.
 */
final class Lane {
  final Workspace workspace;
  final Stage stage;
  final Assessor assessor;
  final ResidualBins.@Nullable TermEvaluator terms;

  Lane(Settings settings, Workspace workspace, Tally tally) {
    this.workspace = workspace;
    stage = new Stage(workspace.linearizer, tally, settings);
    assessor = new Assessor(settings, workspace.problem);
    terms =
        settings.get(Setting.MINIBATCH) > 0
            ? null
            : ResidualBins.TermEvaluator.of(workspace.problem);
  }

  /** Gives the work each lane's items, in their order, on a core of its own; and waits for all. */
  static <T> void share(List<T> items, Function<T, Slot> slotOf, Consumer<List<T>> work) {
    Map<Lane, List<T>> byLane = new HashMap<>();
    for (T item : items)
      byLane.computeIfAbsent(slotOf.apply(item).fit.lane, lane -> new ArrayList<>()).add(item);
    // An event loop must not wait for another thread.
    boolean parallel = byLane.size() > 1 && !Schedulers.isInNonBlockingThread();
    for (Lane lane : byLane.keySet()) lane.workspace.coresAreBusy = parallel;
    Stream<List<T>> lanes = List.copyOf(byLane.values()).stream();
    (parallel ? lanes.parallel() : lanes).forEach(work);
    for (Lane lane : byLane.keySet()) lane.workspace.coresAreBusy = false;
  }
}
