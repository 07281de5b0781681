package io.fluxfit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Outcome;
import io.fluxfit.testing.Fluxfit.Running;
import io.fluxfit.testing.Line;
import io.fluxfit.testing.Programs;
import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What only a real process shows: pipes, signals and memory. */
@Timeout(300)
class ProcessIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @TempDir Path folder;

  private String simulated(String... args) throws Exception {
    return Files.writeString(folder.resolve("rows.csv"), Fluxfit.run(args).out()).toString();
  }

  @Test
  void aSlowPipeIsFittedAsItArrivesAndASignalPrintsTheResultSoFar() throws Exception {
    try (Running fit = Fluxfit.start("fit", Line.FORMULA, "--emit", "step,result", "-o", "json")) {
      fit.send(Line.csv(0, 5));
      Programs.await("the fifth step", PATIENCE, () -> fit.out().contains("\"n\":5,"));
      fit.send(Line.rows(5, 6));
      Programs.await(
          "a progress line", PATIENCE, () -> fit.err().contains("6 rows  converged  a="));
      Outcome outcome = fit.terminate();
      assertThat(outcome.status()).isZero();
      Line.assertFits(outcome.result(), 0, 6);
    }
  }

  @Test
  void aFollowedFileShowsItsStatusOnATerminal() throws Exception {
    Path log = Files.writeString(folder.resolve("log.csv"), Line.csv(0, 10));
    List<String> terminal = List.of("-Dfluxfit.terminal=true");
    try (Running fit =
        Fluxfit.start(Fluxfit.command(terminal, "fit", Line.FORMULA, log.toString(), "--follow"))) {
      Programs.await("the first rows", PATIENCE, () -> fit.err().contains("\r10 rows"));
      Files.writeString(log, Line.rows(10, 25), StandardOpenOption.APPEND);
      Programs.await("the new rows", PATIENCE, () -> fit.err().contains("\r25 rows"));
      Outcome outcome = fit.terminate();
      assertThat(outcome.out()).contains("25 used");
      assertThat(outcome.err()).endsWith("\r\033[K");
    }
  }

  @Test
  void aClosedPipeEndsItQuietly() throws Exception {
    String rows = simulated("simulate", "y = x", "-n", "50000");
    Process fit =
        Fluxfit.command(List.of(), "fit", Line.FORMULA, rows, "--follow", "-q", "--emit", "step")
            .start();
    try {
      try (BufferedReader out = fit.inputReader(UTF_8)) {
        assertThat(out.readLine()).startsWith("step 1 ");
      }
      assertThat(fit.waitFor()).isZero();
      assertThat(fit.getErrorStream()).isEmpty();
    } finally {
      fit.destroyForcibly();
    }
  }

  @Test
  void aHundredThousandKeysFitASmallHeapAndTooSmallAOneSaysSo() throws Exception {
    String rows = simulated("simulate", "y = x", "--sensors", "100000", "-n", "400000");
    String[] args = {"fit", Line.FORMULA, rows, "--key", "sensor"};
    try (Running fit =
        Fluxfit.start(Fluxfit.command(List.of("-Xmx384m", "-XX:NewRatio=5"), args))) {
      assertThat(fit.await().out()).contains("100,000 fits: 100,000 converged");
    }
    try (Running fit =
        Fluxfit.start(Fluxfit.command(List.of("-Xmx128m", "-XX:NewRatio=5"), args))) {
      assertThat(fit.await().err()).contains(" memory)", "the heap has no room", "-Xmx");
    }
    try (Running fit = Fluxfit.start(Fluxfit.command(List.of("-Xmx24m"), args))) {
      Outcome outcome = fit.await();
      assertThat(outcome.status()).isEqualTo(2);
      assertThat(outcome.err()).contains("out of memory", "-Xmx").doesNotContain("\tat ");
    }
  }
}
