package io.fluxfit.ingest;

/** What must happen to a key's fit before it takes another row. */
public enum Boundary {
  /** It gives its result, and goes on. */
  PERIOD_END,
  /** It makes its last descent, and gives its result. */
  RUN_END,
  /** It starts afresh. */
  RUN_START
}
