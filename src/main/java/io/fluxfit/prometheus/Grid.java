package io.fluxfit.prometheus;

/** Evenly spaced moments, in milliseconds since 1970. */
record Grid(long first, long step, int size) {
  long time(int index) {
    return first + index * step;
  }

  long last() {
    return time(size - 1);
  }

  /** The same with one more moment in front. */
  Grid withStepBefore() {
    return new Grid(first - step, step, size + 1);
  }
}
