package io.fluxfit.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.testing.Fluxfit.Outcome;
import io.fluxfit.testing.Fluxfit.Running;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;

/** Runs the tools of the JDK, as a user of the library would. */
public final class Jdk {
  private Jdk() {}

  /** Compiles sources in this process, where the compiler is warm. Classes land beside them. */
  public static void compile(String classPath, List<Path> sources) {
    List<String> words =
        new ArrayList<>(List.of("-proc:none", "-encoding", "UTF-8", "-cp", classPath));
    for (Path source : sources) words.add(source.toString());
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, words.toArray(String[]::new));
    assertThat(status).as(errors.toString(UTF_8)).isZero();
  }

  /** The command for a JVM that starts quickly. */
  public static ProcessBuilder java(String classPath, String... args) {
    ProcessBuilder java =
        new ProcessBuilder(
            path("java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classPath);
    java.command().addAll(List.of(args));
    return java;
  }

  private static String path(String tool) {
    return Path.of(System.getProperty("java.home"), "bin", tool).toString();
  }

  /** Runs java or javac in a folder. */
  public static Outcome run(Path folder, String tool, String... args) throws Exception {
    List<String> words = new ArrayList<>(List.of(args));
    words.add(0, path(tool));
    try (Running process = Fluxfit.start(new ProcessBuilder(words).directory(folder.toFile()))) {
      return process.await();
    }
  }

  /** The same for a call that must succeed. It gives the standard output. */
  public static String succeed(Path folder, String tool, String... args) throws Exception {
    Outcome outcome = run(folder, tool, args);
    assertThat(outcome.status()).as(outcome.out() + outcome.err()).isZero();
    return outcome.out();
  }
}
