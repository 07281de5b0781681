package io.fluxfit.metrics;

import io.fluxfit.fit.Settings;
import java.util.List;

/** The most keys of one fit that get meters, and the most series that they have together. */
record CardinalityLimits(int maxKeys, int maxSeries) {
  /** How many keys of one fit get meters within the limits, and which parameters. */
  record MeterQuota(int keys, List<String> parameters, int parametersLeftOut) {}

  CardinalityLimits {
    if (maxKeys < 0 || maxSeries < 0) {
      throw new IllegalArgumentException(
          "the caps on metrics must be zero or more, not "
              + maxKeys
              + " keys and "
              + maxSeries
              + " series");
    }
  }

  /** Parameters are left out only where not even one key would fit with all of them. */
  MeterQuota quota(Settings settings) {
    List<String> parameters = settings.model().parameters();
    int optimizers = settings.optimizers().size();
    int fixed = KeyMeters.SERIES + optimizers * OptimizerMeters.series(settings);
    int perParameter = optimizers * OptimizerMeters.SERIES_PER_PARAMETER;
    int shown = Math.min(parameters.size(), Math.max(0, maxSeries - fixed) / perParameter);
    int keys = Math.min(maxKeys, maxSeries / (fixed + shown * perParameter));
    return new MeterQuota(keys, parameters.subList(0, shown), parameters.size() - shown);
  }
}
