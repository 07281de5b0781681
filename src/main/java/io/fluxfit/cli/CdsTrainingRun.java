package io.fluxfit.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs a few everyday fits, so that the launcher can archive the classes that they load. A lambda
 * that implements or refers to a type of picocli's keeps that type out of the archive, since its
 * class files are old ones; so the help, which has such lambdas, is not run.
 */
final class CdsTrainingRun {
  private static final int LONG = 20_000;

  private CdsTrainingRun() {}

  public static void main(String[] args) throws IOException {
    List<String> lines = new ArrayList<>(List.of("at,sensor,x,y", "2026-01-01T00:00:00Z,s0,1,?"));
    for (int i = 10; i < 60; i++)
      lines.add("2026-01-01T00:00:" + i + "Z,s" + i % 2 + "," + i + "," + (100.0 / i + i % 3));
    Path file = Files.write(Files.createTempFile("fluxfit", ".csv"), lines);
    String name = file.toString();
    Path state = Files.createTempDirectory("fluxfit");
    try {
      fit(file, "fit", "y = a*x + b", name, "-o", "json", "--emit", "step,prediction,result");
      fit(file, "fit", "y ~ x", "--key", "sensor", "--half-life", "1h");
      fit(file, "fit", "y = a*exp(-k*x)", name, "-o", "csv");
      fit(file, "fit", "y = a*exp(-k*x) + c", name, "--key", "sensor");
      fit(file, "fit", "y = a*x + b", name);
      // The second run restores what the first has saved.
      for (int run = 0; run < 2; run++)
        fit(file, "fit", "y = a*x + b", name, "--state", state.toString());
      // Long enough to be read in chunks and blocks, and with no time.
      Files.writeString(file, "x,y\n" + "1.25,2.5\n2.25,4.75\n3.5,6.25\n".repeat(LONG));
      fit(file, "fit", "y = a*x + b", name, "-o", "json");
      Files.writeString(file, "{\"x\":1,\"y\":2}\n{\"x\":2,\"y\":5}\n".repeat(LONG));
      fit(file, "fit", "y = a*x + b", name);
    } finally {
      Files.delete(file);
      for (String part : List.of("state.db", "lock", "")) Files.deleteIfExists(state.resolve(part));
    }
    Main.main(new String[] {"--version"});
  }

  private static void fit(Path file, String... args) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      Main.run(in, OutputStream.nullOutputStream(), System.err, Map.of(), args);
    }
  }
}
