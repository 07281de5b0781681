package io.fluxfit.rows;

/** Which rows a join or an average is to make. */
public enum Wanted {
  /** Those with every column, to be learned. */
  PAIRS,
  /** Those, and beside them the readings that have no target, to be predicted. */
  PAIRS_AND_INPUTS,
  /** The pairs, and the other readings as a formula {@link Aligner#readsBetweenRows needs} them. */
  PAIRS_AND_READINGS,
  /** Those with every input, whether or not they have a target. */
  INPUTS,
  /** Those with a target, whichever inputs they have. */
  TARGETS
}
