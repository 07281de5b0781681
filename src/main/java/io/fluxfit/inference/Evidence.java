package io.fluxfit.inference;

import io.fluxfit.ingest.ColumnExtremes;
import io.fluxfit.memory.Rows;
import org.jspecify.annotations.Nullable;

/**
 * What a key has of its rows besides their summary, to try its fit on.
 *
 * @param sample rows from all that it remembers, in order
 * @param pairs the same, in pairs of consecutive rows
 */
public record Evidence(
    Rows sample, Rows pairs, ColumnExtremes extremes, @Nullable ResidualBins bins) {}
