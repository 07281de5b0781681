package io.fluxfit.cli;

import static io.fluxfit.testing.Client.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.testing.Client;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Line;
import io.fluxfit.testing.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real processes with state, killed, stopped and run out of disk under load. */
class ServiceIT {
  private static final int ROWS = 40;
  private static final int POSTERS = 4;
  private static final Pattern SERVING = Pattern.compile("serving on \\S+:(\\d+)\\R");

  @TempDir Path folder;
  private final ExecutorService posters = Executors.newCachedThreadPool();
  private final AtomicInteger posts = new AtomicInteger();
  private final AtomicInteger acknowledged = new AtomicInteger();
  private final Queue<Integer> unanswered = new ConcurrentLinkedQueue<>();

  @AfterEach
  void stopPosting() {
    posters.shutdownNow();
  }

  private ProcessBuilder command(String... javaOptions) {
    String state = folder.resolve("state").toString();
    ProcessBuilder command =
        Fluxfit.command(
            List.of(javaOptions),
            "fit",
            Line.FORMULA,
            "http",
            "--params=a,b",
            "--serve=0",
            "--state=" + state,
            "--output=json");
    // Classes are archived only from jars.
    List<String> words = command.command();
    words.set(words.indexOf("-cp") + 1, "target/fluxfit.jar");
    return command;
  }

  private static Client connect(Fluxfit.Running server) throws Exception {
    Programs.await(
        "its address",
        PATIENCE,
        () -> !server.process().isAlive() || SERVING.matcher(server.err()).find());
    Matcher address = SERVING.matcher(server.err());
    assertThat(address.find()).as(server.err()).isTrue();
    return new Client(Integer.parseInt(address.group(1)));
  }

  private static Client.Reply post(Client client, int number)
      throws IOException, InterruptedException {
    long from = (long) number * ROWS;
    return client.post(Line.csv(from, from + ROWS), "Idempotency-Key", "post-" + number);
  }

  /** Posts, retries first, until the server refuses or is gone. */
  private Void postUntilRefused(Client client) throws InterruptedException {
    while (true) {
      Integer retry = unanswered.poll();
      int number = retry != null ? retry : posts.getAndIncrement();
      try {
        if (post(client, number).status() == 200) {
          acknowledged.incrementAndGet();
          continue;
        }
      } catch (IOException gone) {
        // As good as a refusal: the post may or may not have been learned.
      }
      unanswered.add(number);
      return null;
    }
  }

  /** Starts a load, and returns once some of it has been acknowledged. */
  private List<Future<Void>> load(Client client) throws Exception {
    int before = acknowledged.get();
    List<Future<Void>> load = new ArrayList<>();
    for (int i = 0; i < POSTERS; i++) load.add(posters.submit(() -> postUntilRefused(client)));
    Programs.await("acknowledgements", PATIENCE, () -> acknowledged.get() > before);
    return load;
  }

  private static void await(List<Future<Void>> load) throws Exception {
    for (Future<Void> poster : load) poster.get();
  }

  private void assertEveryPostIsLearnedOnce(Client client) throws Exception {
    assertThat(client.result().get("n").asInt()).isGreaterThanOrEqualTo(ROWS * acknowledged.get());
    for (int number : unanswered) assertThat(post(client, number).status()).isEqualTo(200);
    Line.assertFits(client.result(), 0, (long) ROWS * posts.get());
  }

  @Test
  void fiftyKillsLoseAndDoubleNothing() throws Exception {
    Path classes = folder.resolve("classes.jsa");
    try (Fluxfit.Running server = Fluxfit.start(command("-XX:ArchiveClassesAtExit=" + classes))) {
      List<Future<Void>> load = load(connect(server));
      server.terminate();
      await(load);
    }
    Random random = new Random(1);
    for (int kill = 0; kill < 50; kill++) {
      try (Fluxfit.Running server = Fluxfit.start(command("-XX:SharedArchiveFile=" + classes))) {
        // Every fifth is killed while it starts, which is when it recovers.
        List<Future<Void>> load = kill % 5 == 4 ? List.of() : load(connect(server));
        Thread.sleep(random.nextInt(load.isEmpty() ? 700 : 100));
        server.kill();
        await(load);
      }
    }
    try (Fluxfit.Running server = Fluxfit.start(command("-XX:SharedArchiveFile=" + classes))) {
      assertEveryPostIsLearnedOnce(connect(server));
    }
  }

  @Test
  void sigtermAnswersForAllThatItKeeps() throws Exception {
    try (Fluxfit.Running server = Fluxfit.start(command())) {
      List<Future<Void>> load = load(connect(server));
      try (Fluxfit.Running second = Fluxfit.start(command())) {
        Fluxfit.Outcome refused = second.await();
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains("is in use");
      }
      Fluxfit.Outcome outcome = server.terminate();
      await(load);
      assertThat(outcome.status()).isZero();
      assertThat(outcome.result().get("n").asInt()).isEqualTo(ROWS * acknowledged.get());
    }
    try (Fluxfit.Running server = Fluxfit.start(command())) {
      Client client = connect(server);
      assertThat(client.result().get("n").asInt()).isEqualTo(ROWS * acknowledged.get());
      assertThat(client.get("/metrics").body())
          .contains("fluxfit_last_checkpoint_timestamp_seconds{fit=\"fit\"}");
    }
  }

  private static void limitFiles(Fluxfit.Running server, String bytes) throws Exception {
    String pid = Long.toString(server.process().pid());
    Process limit =
        new ProcessBuilder(
                Programs.require("prlimit").toString(), "-p", pid, "--fsize=" + bytes + ":")
            .start();
    assertThat(limit.waitFor()).isZero();
  }

  @Test
  void aDiskThatTakesNoMoreStopsAcknowledgementsUntilItDoes() throws Exception {
    try (Fluxfit.Running server = Fluxfit.start(command())) {
      Client client = connect(server);
      List<Future<Void>> load = load(client);
      limitFiles(server, "4096");
      await(load);
      assertThat(client.get("/healthz").status()).isEqualTo(503);
      Client.Reply refused = client.post(Line.csv(0, 1));
      assertThat(refused.status()).isEqualTo(503);
      assertThat(refused.error()).contains("cannot save");
      Programs.await("a message", PATIENCE, () -> server.err().contains("nothing is acknowledged"));
      limitFiles(server, "unlimited");
      Programs.await("recovery", PATIENCE, client::isHealthy);
      load = load(client);
      limitFiles(server, "4096");
      await(load);
    }
    try (Fluxfit.Running server = Fluxfit.start(command())) {
      assertEveryPostIsLearnedOnce(connect(server));
    }
  }
}
