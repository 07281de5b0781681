package io.fluxfit.write;

import io.fluxfit.fit.Anomaly;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/** Keeps the anomalies that lie farthest out, and lists them for a report. */
public final class OutlierTable {
  private static final int MOST = 500;
  private static final int DIGITS_OF_A_READING = 10;

  private final Queue<Anomaly> farthest =
      new PriorityQueue<>(Comparator.comparingDouble(anomaly -> Math.abs(anomaly.score())));
  private long count;

  public void add(Anomaly anomaly) {
    count++;
    farthest.add(anomaly);
    if (farthest.size() > MOST) farthest.remove();
  }

  /** In the order of their rows. */
  public String markup(ZoneId zone) {
    Html html = new Html().element("p class=note", note());
    if (count == 0) return html.toString();
    boolean keyed = farthest.stream().anyMatch(each -> each.key() != null);
    boolean inRuns = farthest.stream().anyMatch(each -> each.run() > 0);
    boolean timed = farthest.stream().anyMatch(each -> each.time() != null);
    List<String> headings = new ArrayList<>(List.of("Row"));
    if (keyed) headings.add("Key");
    if (inRuns) headings.add("Run");
    if (timed) headings.add("Time");
    headings.addAll(List.of("Actual", "Expected", "Standard deviations out"));
    html.markup("<div class=\"wide long\" tabindex=0>").table(headings);
    for (Anomaly each : farthest.stream().sorted(Comparator.comparingLong(Anomaly::row)).toList()) {
      html.markup("\n<tr><th>").text(Display.count(each.row()));
      if (keyed) html.cell(each.key() == null ? "" : each.key());
      if (inRuns) html.cell(Display.count(each.run()));
      if (timed) html.cell(ResultHtml.time(each.time(), zone));
      double deviation = Math.abs((each.actual() - each.predicted()) / each.score());
      html.cell(Display.number(each.actual(), DIGITS_OF_A_READING));
      html.cell(Display.measured(each.predicted(), deviation));
      html.cell(Display.number(Math.abs(each.score()), 3));
    }
    return html.markup("</table></div>").toString();
  }

  private String note() {
    if (count == 0) return "None was found in this reading of the source.";
    String note =
        Display.count(count, "row")
            + " in this reading of the source lay far from the fit as it stood then.";
    if (count == farthest.size()) return note;
    return "%s The %d farthest are listed and %s left out; the anomaly events of a fit have them all."
        .formatted(note, MOST, Display.count(count - MOST));
  }
}
