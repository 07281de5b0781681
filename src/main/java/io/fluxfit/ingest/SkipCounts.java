package io.fluxfit.ingest;

import io.fluxfit.fit.Skip;
import io.fluxfit.state.schema.SkipCountRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Skipped rows by reason. */
public final class SkipCounts {
  private static final Skip[] REASONS = Skip.values();
  private static final long[] NONE = {};

  private long[] counts = NONE;

  void add(Skip reason, long count) {
    if (counts.length == 0) counts = new long[REASONS.length];
    counts[reason.ordinal()] += count;
  }

  long of(Skip reason) {
    return counts.length == 0 ? 0 : counts[reason.ordinal()];
  }

  public Map<Skip, Long> toMap() {
    if (counts.length == 0) return Map.of();
    Map<Skip, Long> map = new EnumMap<>(Skip.class);
    for (Skip reason : REASONS)
      if (counts[reason.ordinal()] > 0) map.put(reason, counts[reason.ordinal()]);
    return Collections.unmodifiableMap(map);
  }

  List<SkipCountRecord> save() {
    List<SkipCountRecord> saved = new ArrayList<>();
    toMap()
        .forEach(
            (reason, count) ->
                saved.add(
                    SkipCountRecord.newBuilder()
                        .setReason(reason.label())
                        .setCount(count)
                        .build()));
    return saved;
  }

  void restore(List<SkipCountRecord> saved) {
    counts = NONE;
    for (SkipCountRecord count : saved)
      for (Skip reason : REASONS)
        if (reason.label().equals(count.getReason())) add(reason, count.getCount());
  }
}
