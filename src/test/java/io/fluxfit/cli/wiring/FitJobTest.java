package io.fluxfit.cli.wiring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.cli.Main;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Running;
import io.fluxfit.testing.Programs;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FitJobTest {
  @Test
  void aFailureWhilePrintingIsReportedInItsOwnWords() {
    OutputStream broken =
        new OutputStream() {
          @Override
          public void write(int value) {
            throw new IllegalStateException("the output is gone");
          }

          @Override
          public void write(byte[] bytes, int from, int length) {
            write(0);
          }
        };
    byte[] rows = ("x,y\n" + "1,2\n2,5\n".repeat(5000)).getBytes(UTF_8);
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    String[] args = {"fit", "y ~ x", "--emit", "step", "-o", "json"};
    assertThat(Main.run(new ByteArrayInputStream(rows), broken, err, Map.of(), args)).isEqualTo(2);
    assertThat(err.toString(UTF_8)).isEqualToIgnoringNewLines("fluxfit: the output is gone");
  }

  @Test
  void aLiveFitThatNothingWatchesScoresItsPredictions(@TempDir Path folder) throws Exception {
    StringBuilder rows = new StringBuilder("x,y\n");
    for (int i = 0; i < 300; i++) rows.append(i % 7 + "," + (2 * (i % 7) + 1 - 2 * (i % 2)) + "\n");
    // The notice about the last line shows that all have been read.
    Path log = Files.writeString(folder.resolve("log.csv"), rows + "1,end\n");
    try (Running fit = Fluxfit.start("fit", "y ~ x", log.toString(), "--follow", "-o", "json")) {
      Programs.await("the last line", Duration.ofMinutes(1), () -> fit.err().contains("line 302"));
      JsonNode result = fit.terminate().result();
      assertThat(result.get("prediction_rmse").asDouble()).isBetween(0.95, 1.1);
    }
  }
}
