package io.fluxfit.view;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fluxfit.FitObserver;
import io.fluxfit.Session;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * The pictures of one fit, as JSON. Build the fit with its {@link #observer}.
 *
 * <p>The engine only makes {@linkplain EngineCopies a copy}. The rest is computed on one other
 * thread.
 */
public final class FitView {
  /**
   * What a viewer has selected on the page. Null, or a name that does not exist, stands for the
   * first.
   *
   * @param x the parameter along one side of the surface, and {@code y} along the other
   * @param extent how much the surface shows: {@code close}, {@code path} or {@code wide}
   * @param against the input to draw the residuals against
   * @param held the version that a replay holds on to
   */
  public record Selection(
      @Nullable String key,
      @Nullable String optimizer,
      @Nullable String x,
      @Nullable String y,
      @Nullable String extent,
      @Nullable String against,
      @Nullable String held) {}

  /** The paths of this many parameters are always sent, for the table during a replay. */
  static final int TRACED = 12;

  static final Scheduler RENDERER =
      Schedulers.newBoundedElastic(1, 10_000, "fluxfit-view", 60, true);

  private final PathRecorders recorders = new PathRecorders();
  private final FleetView fleet = new FleetView(RENDERER);
  private final EngineCopies copies = new EngineCopies(recorders);
  private volatile Function<@Nullable String, Map<String, Double>> truth = key -> Map.of();

  /** What records the paths. */
  public FitObserver observer() {
    return recorders;
  }

  /** The table of its keys, and their histories. Build the fit with that one's observer too. */
  public FleetView fleet() {
    return fleet;
  }

  /** For simulated data: gives a key's true parameters. It is called on another thread. */
  public void showTruth(Function<@Nullable String, Map<String, Double>> trueParameters) {
    truth = trueParameters;
  }

  /**
   * The statuses, the paths and the sample.
   *
   * @param known the version that the viewer has; if it is still current, only that is sent
   */
  public Mono<String> picture(Session session, Selection selection, @Nullable String known) {
    return draw(
        session,
        selection,
        plot -> {
          ObjectNode json = JsonNodes.object().put("version", plot.version);
          if (plot.version.equals(known)) return json;
          Set<Integer> traced = first(TRACED, plot);
          for (int place : axes(plot, selection)) traced.add(place);
          json.set("summary", OptimizerSummary.of(plot, traced));
          return json.set("sample", curvePlot(plot, selection).sampleWith(selection.against()));
        });
  }

  /** The loss over the two chosen parameters. */
  public Mono<String> surface(Session session, Selection selection) {
    return draw(
        session,
        selection,
        plot -> {
          int[] axes = axes(plot, selection);
          return LossGrid.of(plot, axes[0], axes[1], Extent.of(selection.extent()));
        });
  }

  /** The chosen optimizer's curve at points along its path. */
  public Mono<String> replay(Session session, Selection selection) {
    return draw(session, selection, plot -> curvePlot(plot, selection).replay());
  }

  static Set<Integer> first(int count, PlotData plot) {
    int parameters = plot.model.parameters().size();
    return new TreeSet<>(IntStream.range(0, Math.min(count, parameters)).boxed().toList());
  }

  private static CurvePlot curvePlot(PlotData plot, Selection selection) {
    return new CurvePlot(plot, plot.path(selection.optimizer()));
  }

  private static int[] axes(PlotData plot, Selection selection) {
    int x = plot.place(selection.x(), 0);
    int other = x == 0 && plot.model.parameters().size() > 1 ? 1 : 0;
    int y = plot.place(selection.y(), other);
    return new int[] {x, y == x ? other : y};
  }

  private Mono<String> draw(
      Session session, Selection selection, Function<PlotData, ObjectNode> drawing) {
    return copies
        .shared(session, selection.key(), selection.held())
        .publishOn(RENDERER)
        .map(copy -> drawing.apply(plot(copy, selection.key())).toString());
  }

  /** Waits for a copy of its own, to be drawn on the calling thread. */
  PlotData plot(Session session, @Nullable String key) {
    return plot(copies.own(session, key).blockOptional().orElseThrow(), key);
  }

  private PlotData plot(EngineCopies.Copy copy, @Nullable String key) {
    return new PlotData(copy, truth.apply(key));
  }
}
