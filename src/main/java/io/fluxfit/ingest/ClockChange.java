package io.fluxfit.ingest;

import io.fluxfit.memory.Rows;
import org.jspecify.annotations.Nullable;

/**
 * A key's stream has moved to another clock. What was learned on the clock that it leaves is set
 * aside, in case the stream comes back to it.
 *
 * @param observations by how many the key's count of learned rows changes
 * @param rows the new clock's rows so far, which are yet to be learned on it
 */
public record ClockChange(Response response, long observations, @Nullable Rows rows) {
  /** What the fit does about it. */
  public enum Response {
    /** A jump ahead: set a copy aside, and go on. */
    BRANCH,
    /** Change places with the fit that was set aside, or with an empty one if there is none. */
    SWAP,
    /** The same, with an empty one in any case. */
    RESTART
  }
}
