package io.fluxfit.fit;

import java.util.List;
import java.util.Map;

/**
 * What a fit has taken in, over all its keys.
 *
 * @param rows the source's data rows
 * @param observations those that were learned
 * @param predicted those without a target that were predicted
 * @param skipped the others, for each reason that has any; it includes rows that belong to no key
 * @param missed sequence numbers that were passed over and have not come, less those that came late
 * @param problems the first few skipped rows, each named by its line or row
 */
public record Totals(
    String fit,
    long rows,
    long observations,
    long predicted,
    Map<Skip, Long> skipped,
    long missed,
    int keys,
    List<String> problems) {}
