package io.fluxfit;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Outcome;
import io.fluxfit.testing.Fluxfit.Running;
import io.fluxfit.testing.Manual;
import io.fluxfit.testing.ManualExample;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's Java and its dependency blocks are true. */
class ManualTest {
  private static final Pattern ARTIFACT =
      Pattern.compile("<artifactId>(.+?)</artifactId>\\s*<version>(.+?)</version>");

  @Test
  void everyExampleThatStandsAloneRuns(@TempDir Path folder) throws Exception {
    List<ManualExample> examples = ManualExample.needing("");
    try (Running java = Fluxfit.start(ManualExample.command(folder, examples))) {
      Outcome outcome = java.await();
      assertThat(outcome.status()).as(outcome.err()).isZero();
      assertThat(outcome.out().lines())
          .containsSubsequence(
              examples.stream()
                  .map(example -> "ran " + example.className())
                  .toArray(String[]::new));
    }
  }

  /** ManualIT and SpringBootIT run these. */
  @Test
  void everyOtherExampleHasATest() throws Exception {
    assertThat(ManualExample.all())
        .extracting(ManualExample::need)
        .isSubsetOf("", "mqtt", "kafka", "spring");
  }

  @Test
  void dependencyBlocksHaveTheVersionsOfThePom() throws Exception {
    List<MatchResult> shown = new ArrayList<>();
    for (String page : ManualExample.pages())
      for (String block : Manual.blocks(page, "xml"))
        ARTIFACT.matcher(block).results().forEach(shown::add);
    List<String> built = new ArrayList<>();
    ARTIFACT
        .matcher(Files.readString(Path.of("pom.xml")))
        .results()
        .forEach(artifact -> built.add(jar(artifact)));
    // Those whose version is a property, or comes from a bill of materials.
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1))
      built.add(new File(entry).getName());
    assertThat(shown).isNotEmpty().extracting(ManualTest::jar).isSubsetOf(built);
  }

  private static String jar(MatchResult artifact) {
    return artifact.group(1) + "-" + artifact.group(2) + ".jar";
  }
}
