package io.fluxfit.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A real Mosquitto broker on a free loopback port, which keeps its sessions through a restart. */
public final class Mosquitto implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Path program = Programs.require("mosquitto");
  private final Path config;
  private final Path log;
  private final int port;
  private Process process;

  /**
   * Starts one that keeps its files in {@code folder}. It lets anyone in and queues without limit,
   * unless the further lines of mosquitto.conf say otherwise.
   */
  public Mosquitto(Path folder, String... settings) throws IOException, InterruptedException {
    Files.createDirectories(folder);
    port = Programs.freePort();
    config = folder.resolve("mosquitto.conf");
    log = folder.resolve("mosquitto.log");
    List<String> lines =
        new ArrayList<>(
            List.of(
                "user " + System.getProperty("user.name"),
                "persistence true",
                "persistence_location " + folder + "/",
                "max_queued_messages 0",
                "log_type error",
                "log_type notice",
                "log_type information",
                "log_type subscribe",
                "log_type unsubscribe",
                "listener " + port + " 127.0.0.1",
                "allow_anonymous true"));
    lines.addAll(List.of(settings));
    Files.write(config, lines);
    start();
  }

  public int port() {
    return port;
  }

  /** The source or sink URL for a topic. */
  public String url(String topic) {
    return "mqtt://127.0.0.1:" + port + "/" + topic;
  }

  /** What it has logged since it last started. */
  public String log() throws IOException {
    return Files.readString(log);
  }

  /** Starts it again after {@link #stop}. */
  public void start() throws IOException, InterruptedException {
    process =
        new ProcessBuilder(program.toString(), "-c", config.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Programs.await("Mosquitto", PATIENCE, () -> !process.isAlive() || log().contains(" running"));
    assertThat(process.isAlive()).as(log()).isTrue();
  }

  /** Stops it in good order, so that it saves its sessions. */
  public void stop() {
    process.destroy();
    process.onExit().join();
  }

  /** Ends it at once, so that it comes back with what it last saved. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** Waits until some client has subscribed to exactly this filter since the broker started. */
  public void awaitSubscriber(String filter) throws InterruptedException {
    Programs.await(
        "a subscriber to " + filter, PATIENCE, () -> log().contains(" " + filter + "\n"));
  }

  /** Publishes one-line messages at QoS 1, in order, and returns once the broker has them. */
  public void publish(String topic, String... messages) throws IOException, InterruptedException {
    publish(List.of("-t", topic), List.of(messages));
  }

  /** The same, with the options of mosquitto_pub spelt out, such as {@code -t a/b -r}. */
  public void publish(List<String> options, List<String> messages)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Programs.require("mosquitto_pub").toString());
    command.addAll(List.of("-h", "127.0.0.1", "-p", Integer.toString(port), "-q", "1"));
    // Line mode waits a moment before it ends, so a single message goes the quicker way.
    command.add(messages.size() == 1 ? "-s" : "-l");
    command.addAll(options);
    Process publisher = new ProcessBuilder(command).redirectOutput(Redirect.DISCARD).start();
    try (OutputStream input = publisher.getOutputStream()) {
      input.write(
          (String.join("\n", messages) + (messages.size() == 1 ? "" : "\n")).getBytes(UTF_8));
    }
    String errors = new String(publisher.getErrorStream().readAllBytes(), UTF_8);
    assertThat(publisher.waitFor()).as(errors).isZero();
  }

  @Override
  public void close() {
    stop();
  }
}
