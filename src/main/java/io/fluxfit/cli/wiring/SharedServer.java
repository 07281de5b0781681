package io.fluxfit.cli.wiring;

import io.fluxfit.cli.options.FlagWording;
import io.fluxfit.http.Access;
import io.fluxfit.http.Fits;
import io.fluxfit.http.ServedFit;
import io.fluxfit.http.Server;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The process's one server, for {@code --serve}. */
final class SharedServer implements AutoCloseable {
  private static final Pattern ADDRESS = Pattern.compile("(?:\\[?(.+?)]?:|:)?(\\d{1,5})");

  private final ProcessContext process;
  private final Access access;
  private final Fits fits = new Fits();
  private final Map<FitJob, ServedFit> served = new HashMap<>();
  private @Nullable Server server;

  private SharedServer(ProcessContext process) {
    this.process = process;
    String address = String.valueOf(process.options().serve());
    Matcher parts = ADDRESS.matcher(address);
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65_535)
      throw new IllegalArgumentException("--serve takes PORT or HOST:PORT, not '" + address + "'");
    access =
        new Access(
            Objects.requireNonNullElse(parts.group(1), "127.0.0.1"),
            Integer.parseInt(parts.group(2)),
            process.console().environment().get("FLUXFIT_TOKEN"),
            process.options().allowAnonymous());
    // All at once, so that the first to start does not make the server look ready for the rest.
    process.jobs().forEach(this::fit);
  }

  static SharedServer of(ProcessContext process) {
    return process.shared(SharedServer.class, () -> new SharedServer(process));
  }

  /** The job's fit as the server knows it. */
  synchronized ServedFit fit(FitJob job) {
    ServedFit fit = served.get(job);
    if (fit != null) return fit;
    served.keySet().removeIf(earlier -> earlier.name().equals(job.name()));
    ServedFit added = fits.add(job.name());
    if (HttpFeature.takesPosts(job)) added.awaitAttachment();
    job.onFailure(() -> added.fail("the fit has failed; the reason is on standard error"));
    added.watchOutage(job::outage);
    served.put(job, added);
    return added;
  }

  /** The server, started at the first call. */
  synchronized Server server() {
    if (server != null) return server;
    // Every fit has the same flags.
    FlagWording wording = process.jobs().get(0).options().wording();
    Server started = new Server(access, fits, () -> MetricsFeature.of(process).scrape(), wording);
    server = started;
    process.console().say("serving on " + started.url());
    return started;
  }

  @Override
  public synchronized void close() {
    if (server != null) server.close();
  }
}
