package io.fluxfit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Outcome;
import io.fluxfit.testing.Fluxfit.Running;
import io.fluxfit.testing.Line;
import io.fluxfit.testing.Manual;
import io.fluxfit.testing.Programs;
import java.io.File;
import java.lang.module.ModuleDescriptor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code mvn package} gives works outside the checkout, in a path with spaces. */
class InstallIT {
  private static final Path PROJECT = Path.of("").toAbsolutePath();
  private static final String VERSION = System.getProperty("fluxfit.version");
  private static final String JAVA_HOME = System.getProperty("java.home");

  @TempDir static Path temporary;
  private static Path folder;

  @BeforeAll
  static void unpackTheArchiveAndLinkToIt() throws Exception {
    Programs.require("sh");
    folder = Files.createDirectories(temporary.resolve("my tools"));
    Files.writeString(folder.resolve("line.csv"), Line.csv(0, 100));
    succeed(
        "tar -xzf \"$PROJECT/target/fluxfit-$VERSION-bin.tar.gz\" && mkdir links"
            + " && ln -s \"../fluxfit-$VERSION/bin/fluxfit\" links/fluxfit");
  }

  private static Running start(String script) throws Exception {
    ProcessBuilder shell = new ProcessBuilder("sh", "-ec", script).directory(folder.toFile());
    shell.environment().put("PROJECT", PROJECT.toString());
    shell.environment().put("VERSION", VERSION);
    shell.environment().put("JAVA_HOME", JAVA_HOME);
    shell.environment().put("REPOSITORY", System.getProperty("fluxfit.repository"));
    shell
        .environment()
        .merge("PATH", folder + "/links", (path, links) -> links + File.pathSeparator + path);
    return Fluxfit.start(shell);
  }

  private static Outcome succeed(String script) throws Exception {
    try (Running shell = start(script)) {
      Outcome outcome = shell.await();
      assertThat(outcome.status()).as("%s%n%s%s", script, outcome.out(), outcome.err()).isZero();
      return outcome;
    }
  }

  @Test
  void theRunnableJarFits() throws Exception {
    Outcome outcome =
        succeed(
            "\"$JAVA_HOME/bin/java\" -jar \"$PROJECT/target/fluxfit.jar\" fit y=a*x+b line.csv -o json");
    Line.assertFits(outcome.result(), 0, 100);
  }

  @Test
  void aPlainFitStartsFromTheClassArchiveAndLoadsNothingElse() throws Exception {
    Outcome outcome =
        succeed(
            """
        # Java 17 archives no class from a path with spaces.
        tar -xzf "$PROJECT/target/fluxfit-$VERSION-bin.tar.gz" -C ..
        JAVA_OPTS=-Xlog:class+load:file=loaded.txt "../fluxfit-$VERSION/bin/fluxfit" fit y=a*x+b line.csv -o json
        """);
    Line.assertFits(outcome.result(), 0, 100);
    assertThat(outcome.err()).isEmpty();
    List<String> loaded = Files.readAllLines(folder.resolve("loaded.txt"));
    assertThat(loaded).anyMatch(line -> line.contains("io.fluxfit.Engine source: shared"));
    assertThat(loaded)
        .filteredOn(
            line ->
                line.matches(".*(io.netty|io.micrometer|org.apache|org.sqlite|hivemq|snakeyaml).*"))
        .isEmpty();
  }

  /** A block of text that follows a block of commands shows their output, or parts of it. */
  @ParameterizedTest
  @ValueSource(strings = {"fleet", "time", "answers"})
  void aPageOfTheManualRunsAsWritten(String page) throws Exception {
    Files.createDirectories(folder.resolve(page));
    List<Manual.Example> examples = Manual.examples("docs/" + page + ".md");
    assertThat(examples).isNotEmpty();
    for (Manual.Example example : examples) {
      String printed = succeed("cd " + page + "\n" + example.commands()).out();
      if (example.output() != null)
        assertThat(printed).containsSubsequence(example.output().split("\\.\\.\\.\\n?", -1));
    }
  }

  @Test
  void aCopyOfTheSourceBuildsOnceForTwoStartsAndNoticesAChange() throws Exception {
    Programs.require("mvn");
    succeed(
        """
        mkdir -p 'a clone/src'
        cp -R "$PROJECT/fluxfit" "$PROJECT/pom.xml" "$PROJECT/.mvn" 'a clone'
        cp -R "$PROJECT/src/main" 'a clone/src'
        ln -s "$PWD/a clone/fluxfit" links/cloned
        """);
    try (Running first = start("cloned --version");
        Running second = start("cloned --version")) {
      assertThat(List.of(first.await().out(), second.await().out()))
          .as(first.err() + second.err())
          .containsOnly("fluxfit " + VERSION + "\n");
      assertThat(first.err() + second.err()).containsOnlyOnce("building");
    }
    assertThat(succeed("cloned --version").err()).isEmpty();
    Path pom = Files.writeString(folder.resolve("a clone/pom.xml"), "broken");
    Files.setLastModifiedTime(pom, FileTime.from(Instant.now().plusSeconds(2)));
    try (Running broken = start("cloned --version")) {
      Outcome outcome = broken.await();
      assertThat(outcome.status()).isEqualTo(2);
      assertThat(outcome.out()).isEmpty();
      assertThat(outcome.err()).contains("the build failed");
    }
  }

  @Test
  void theLibraryIsThinAndHasItsSourcesAndJavadoc() throws Exception {
    String base = "target/fluxfit-" + VERSION;
    try (ZipFile library = new ZipFile(base + ".jar");
        ZipFile sources = new ZipFile(base + "-sources.jar");
        ZipFile javadoc = new ZipFile(base + "-javadoc.jar")) {
      assertThat(
              library.stream()
                  .map(entry -> entry.getName())
                  .filter(name -> name.endsWith(".class")))
          .isNotEmpty()
          .allMatch(name -> name.startsWith("io/fluxfit/") || name.equals("module-info.class"));
      assertThat(sources.getEntry("io/fluxfit/Fitter.java")).isNotNull();
      assertThat(javadoc.getEntry("io.fluxfit/io/fluxfit/Fitter.html")).isNotNull();
      ModuleDescriptor module =
          ModuleDescriptor.read(library.getInputStream(library.getEntry("module-info.class")));
      assertThat(
              javadoc.stream()
                  .map(entry -> entry.getName())
                  .filter(name -> name.endsWith("/package-summary.html")))
          .containsExactlyInAnyOrderElementsOf(
              module.exports().stream()
                  .map(
                      api ->
                          "io.fluxfit/" + api.source().replace('.', '/') + "/package-summary.html")
                  .toList());
    }
  }

  /** It is installed under a version of its own, which leaves a real installation alone. */
  @Test
  void aConsumerProjectRunsTheExampleOfTheReadme() throws Exception {
    Programs.require("mvn");
    Path sources = Files.createDirectories(folder.resolve("consumer/src/main/java"));
    Files.writeString(sources.resolve("Example.java"), Manual.blocks("README.md", "java").get(0));
    Outcome outcome =
        succeed(
            """
            cd consumer
            cp "$PROJECT/src/test/resources/consumer/pom.xml" .
            installed=$REPOSITORY/io/fluxfit/fluxfit/consumer-test-$$
            trap 'rm -r "$installed"' EXIT
            mkdir -p "$installed"
            cp "$PROJECT/target/fluxfit-$VERSION.jar" "$installed/fluxfit-consumer-test-$$.jar"
            cp "$PROJECT/pom.xml" "$installed/fluxfit-consumer-test-$$.pom"
            mvn -B -q -Dmaven.repo.local="$REPOSITORY" -Dfluxfit.version=consumer-test-$$ compile >&2
            "$JAVA_HOME/bin/java" -cp "target/classes:$(cat class-path.txt)" Example
            """);
    assertThat(outcome.out()).containsPattern("CONVERGED \\{a=0\\.(5|49999)");
    assertThat(
            Files.readString(folder.resolve("consumer/class-path.txt"))
                .split(File.pathSeparator, -1))
        .extracting(jar -> Path.of(jar).getFileName().toString())
        .allMatch(
            jar ->
                jar.matches(
                    "(fluxfit|reactor-core|reactive-streams|micrometer-(core|commons|observation)|HdrHistogram|LatencyUtils|hipparchus-core|protobuf-java|jspecify)-.*"));
  }
}
