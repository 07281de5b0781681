package io.fluxfit.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.fluxfit.Session;
import io.fluxfit.write.Display;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The pictures of as many keys as a report has room for, as {@code Stored} in types.d.ts. */
final class ReportPictures {
  private static final int MOST_KEYS = 200;

  /** No further key is added once the pictures take this many characters. */
  private static final int ROOM = 10_000_000;

  /** Or this many, beside a table that takes the rest of a mail. */
  private static final int ROOM_IN_A_LARGE_FLEET = 1_000_000;

  private static final int LARGE_FLEET = 30_000;

  /** Surfaces and replays can take ten times the room of a key's other pictures. */
  private static final int ROOM_FOR_SURFACES = 3_000_000;

  /** The parameters whose every pair gets a surface, where a surface is costly. */
  private static final int COSTLY_AXES = 6;

  private static final int CHEAP_PARAMETERS = 300;

  private final ObjectNode json = JsonNodes.object();
  private final ArrayNode pictures = json.putArray("pictures");
  private final int keys;
  private int withSurfaces;

  /** Of the first of these keys, or of the whole fit if there are none. It blocks. */
  ReportPictures(FitView view, Session session, List<String> wanted) {
    keys = wanted.size();
    json.put("totalKeys", keys).put("fit", session.settings().name());
    int room = keys < LARGE_FLEET ? ROOM : ROOM_IN_A_LARGE_FLEET;
    int size = 0;
    for (int i = 0; i < Math.max(1, Math.min(keys, MOST_KEYS)) && size < room; i++) {
      String key = keys == 0 ? null : wanted.get(i);
      boolean surfaces = size < ROOM_FOR_SURFACES;
      ObjectNode picture = picture(view.plot(session, key), key, surfaces);
      String history = view.fleet().history(session, key).blockOptional().orElseThrow();
      String text = picture.putRawValue("history", new RawValue(history)).toString();
      pictures.addRawValue(new RawValue(text));
      size += text.length();
      if (surfaces) withSurfaces++;
    }
  }

  int count() {
    return pictures.size();
  }

  String json() {
    return json.toString();
  }

  /** What there was no room for; empty if there was room for all. */
  String limits() {
    String ofKeys =
        count() < keys
            ? "There are pictures of the table's first %s of %s. "
                .formatted(Display.count(count()), Display.count(keys, "key"))
            : "";
    return withSurfaces == count()
        ? ofKeys
        : ofKeys
            + "There are loss surfaces of the first "
            + Display.count(withSurfaces, "key")
            + ".";
  }

  private static ObjectNode picture(PlotData plot, @Nullable String key, boolean withSurfaces) {
    boolean cheap =
        plot.snapshot.isLossQuadratic() && plot.model.parameters().size() <= CHEAP_PARAMETERS;
    Set<Integer> axes = FitView.first(cheap ? FitView.TRACED : COSTLY_AXES, plot);
    ObjectNode json = JsonNodes.object().put("key", key).put("axes", axes.size());
    // The paths of parameters serve only the surface and its replay.
    Set<Integer> traced = FitView.first(withSurfaces ? FitView.TRACED : 0, plot);
    json.set("summary", OptimizerSummary.of(plot, traced));
    ArrayNode samples = json.putArray("samples");
    ArrayNode replays = json.putArray("replays");
    for (OptimizerPath path : plot.paths) {
      CurvePlot curvePlot = new CurvePlot(plot, path);
      samples.add(curvePlot.sample());
      if (withSurfaces) replays.add(curvePlot.replay());
    }
    ObjectNode surfaces = json.putObject("surfaces");
    if (!withSurfaces) return json;
    for (int x : axes) {
      for (int y : axes) {
        if (y <= x && axes.size() > 1) continue;
        for (Extent extent : Extent.values())
          surfaces.set(x + "," + y + "," + extent.label(), LossGrid.of(plot, x, y, extent));
      }
    }
    return json;
  }
}
