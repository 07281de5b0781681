package io.fluxfit;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.testing.Jdk;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Programs that follow the manual of release 0.1.0 still compile and run. That release prints the
 * same lines for them, so when this fails it is the library that has to change.
 */
class ReleasedManualTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  @TempDir static Path folder;

  @BeforeAll
  static void compile() throws Exception {
    List<Path> sources = new ArrayList<>();
    for (String file : List.of("Example.java", "Fragments.java", "Prose.java"))
      sources.add(
          Files.copy(Path.of("src/test/resources/released-manual", file), folder.resolve(file)));
    Jdk.compile(CLASS_PATH, sources);
  }

  private static String run(String program) throws Exception {
    return Jdk.succeed(
        folder,
        "java",
        "-XX:TieredStopAtLevel=1",
        "-cp",
        CLASS_PATH + File.pathSeparator + ".",
        program);
  }

  @Test
  void theExampleOfTheReadme() throws Exception {
    assertThat(run("Example").lines()).hasSize(10).last().isEqualTo("CONVERGED {a=0.5, b=2.0}");
  }

  @Test
  void theExamplesOfTheOtherPages() throws Exception {
    assertThat(run("Fragments"))
        .containsSubsequence(
            "step [s1, 0.00666",
            "{gain=0.5000",
            "predicted 258",
            "inside true",
            "metered true",
            "status=CONVERGED");
  }

  @Test
  void whatTheProseAndTheTablesName() throws Exception {
    assertThat(run("Prose"))
        .isEqualToNormalizingNewlines(
            """
            refused a window
            steps CONVERGED
            results 32
            events 32
            observer 32
            own rule 32
            predictions true
            alarms false
            columns [x, y]
            engine 32
            file 32
            stream 32
            followed [x, y]
            refused a file
            body 32
            messages 32
            receipt 4
            run 1 holds 4
            receipt 4
            run 2 holds 4
            """);
  }
}
