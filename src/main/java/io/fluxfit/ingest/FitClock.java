package io.fluxfit.ingest;

import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import java.time.InstantSource;
import java.util.concurrent.TimeUnit;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** The present, as a fit's settings tell it. */
public final class FitClock {
  private FitClock() {}

  /** The time, in milliseconds since 1970. */
  public static long now(Settings settings) {
    InstantSource clock = settings.find(Setting.CLOCK);
    return clock != null ? clock.millis() : timer(settings).now(TimeUnit.MILLISECONDS);
  }

  /** What ticks, and tells the time where no clock is given. */
  public static Scheduler timer(Settings settings) {
    Scheduler given = settings.find(Setting.SCHEDULER);
    return given != null ? given : Schedulers.parallel();
  }
}
