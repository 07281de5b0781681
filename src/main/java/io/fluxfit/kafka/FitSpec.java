package io.fluxfit.kafka;

import io.fluxfit.Fitter;
import io.fluxfit.fit.Event;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.read.ColumnRoles;
import io.fluxfit.state.Identity;
import java.util.Set;

/**
 * What every task of one fit is to do.
 *
 * @param emitted the types of event for the listener, and for the topic if it publishes
 */
record FitSpec(
    String applicationId,
    Fitter fitter,
    ReadOptions options,
    Set<Event.Type> emitted,
    boolean publishes) {

  Identity identity() {
    return new Identity(fitter.settings(), ColumnRoles.identity(options));
  }
}
