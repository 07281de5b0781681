package io.fluxfit.cli.wiring;

import io.fluxfit.FitterBuilder;
import io.fluxfit.Session;
import io.fluxfit.fit.Event;
import io.fluxfit.formula.Model;
import io.fluxfit.http.ServedFit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import reactor.core.publisher.Flux;

/** Puts a fit on the server, and is the source {@code http}. */
@Command
public final class HttpFeature implements Feature {
  static boolean takesPosts(FitJob job) {
    return job.options().source().equals("http");
  }

  @Override
  public void prepare(FitJob job) {
    if (takesPosts(job) && !job.process().serves())
      throw new IllegalArgumentException("the source http needs an address; add --serve 8080");
    if (takesPosts(job) && job.options().follow())
      throw new IllegalArgumentException("--follow needs a file");
    if (!job.process().serves()) return;
    SharedServer serving = SharedServer.of(job.process());
    // For posts, the port opens only once they can be taken.
    if (!takesPosts(job)) serving.server();
  }

  @Override
  public @Nullable FitSource source(FitJob job) {
    return takesPosts(job) ? new PostSource(job) : null;
  }

  @Override
  public void observe(FitJob job, FitterBuilder builder) {
    if (job.process().serves())
      builder.observedBy(SharedServer.of(job.process()).fit(job).observer());
  }

  @Override
  public void attach(FitJob job, Session session) {
    if (job.process().serves()) SharedServer.of(job.process()).fit(job).attach(session);
  }

  private record PostSource(Model model) implements FitSource {
    PostSource(FitJob job) {
      this(job.formula().bindWithoutHeader(job.readOptions().params()));
    }

    @Override
    public Flux<Event> events(FitJob job) {
      SharedServer serving = SharedServer.of(job.process());
      ServedFit fit = serving.fit(job);
      fit.takePosts(job.readOptions());
      job.session();
      serving.server();
      return fit.fitPosts();
    }
  }
}
