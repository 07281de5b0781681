package io.fluxfit.history;

import io.fluxfit.FitObserver;

/** An observer for whose sake the engine records the history of each key. */
public interface HistoryObserver extends FitObserver {}
