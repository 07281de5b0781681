package io.fluxfit.cli.wiring;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Running;
import io.fluxfit.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FitJobTest {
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
