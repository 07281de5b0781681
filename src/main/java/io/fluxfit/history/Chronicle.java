package io.fluxfit.history;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A copy of one key's history, for any thread.
 *
 * @param parameters those that the moments have, in their order
 * @param moments the oldest first
 * @param marksLetGo how many older marks there was no room for
 * @param freshAfter the row after which the latest run, or the fit since a reset on request, began
 */
public record Chronicle(
    List<String> parameters,
    List<FitMoment> moments,
    List<Mark> marks,
    long marksLetGo,
    long freshAfter) {
  static final Chronicle EMPTY = new Chronicle(List.of(), List.of(), List.of(), 0, 0);

  /** The moments that can be compared with the last: those of the same sensor in the same run. */
  public List<FitMoment> comparable() {
    return moments.stream().filter(moment -> moment.row > freshAfter).toList();
  }

  /**
   * The moment from which on the residuals are more like one level of noise than like a lower one;
   * null if there is none. Each level is a root mean square.
   */
  public @Nullable FitMoment noisySince(double quiet, double noisy) {
    // Where both levels are as likely.
    double between = 2 * Math.log(noisy / quiet) / (1 / (quiet * quiet) - 1 / (noisy * noisy));
    List<FitMoment> own = comparable();
    FitMoment since = null;
    double evidence = 0;
    double most = 0;
    for (int i = own.size() - 1; i >= 0; i--) {
      ResidualStretch stretch = own.get(i).stretch;
      // Capped, so that a young fit's wild misses do not outweigh the quiet that followed.
      double squares = Math.min(stretch.squaresAboutZero(), stretch.judged() * noisy * noisy);
      evidence += squares - stretch.judged() * between;
      if (evidence > most) {
        most = evidence;
        since = own.get(i);
      }
    }
    return since;
  }

  /**
   * Whether time is the axis to draw it on. It is not where rows have no time, are out of order, or
   * all came at once and have only their arrival.
   */
  public boolean goesByTime() {
    int forward = 0;
    int back = 0;
    for (int i = 0; i < moments.size(); i++) {
      double step = moments.get(i).seconds - moments.get(Math.max(0, i - 1)).seconds;
      if (step > 0) forward++;
      else if (step != 0) back++;
    }
    return 10 * back <= moments.size()
        && 4 * forward >= moments.size() - 1
        && back < moments.size();
  }
}
