package io.fluxfit.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.testing.Client;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A store in src/test/resources/state, whose README says how each was made. */
record RecordedStore(int format, String kind) {
  private static final Path ROOT = Path.of("src/test/resources/state");
  private static final JsonNode CASES = json("kinds/cases.json");

  /** The rows that the stores hold, and those that they are resumed with. */
  static final Path FIRST = ROOT.resolve("kinds/first.csv");

  static final Path SECOND = ROOT.resolve("kinds/second.csv");

  private static JsonNode json(String name) {
    try {
      return Client.parse(Files.readString(ROOT.resolve(name)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Stream<RecordedStore> all() {
    return Stream.of(1, 2)
        .flatMap(
            format -> CASES.propertyStream().map(kind -> new RecordedStore(format, kind.getKey())));
  }

  Path copyTo(Path directory) throws IOException {
    Files.createDirectories(directory);
    try (Stream<Path> files = Files.list(ROOT.resolve("format-" + format + "-kinds/" + kind))) {
      for (Path file : files.toList()) Files.copy(file, directory.resolve(file.getFileName()));
    }
    return directory;
  }

  /** Its command line, where {@code changes}, as flags and values in turn, replace its own. */
  String[] command(String source, Path directory, String... changes) {
    List<String> given = new ArrayList<>();
    CASES.get(kind).get("args").forEach(word -> given.add(word.asText()));
    given.addAll(List.of("--state", directory.toString(), "--output", "json"));
    given.addAll(List.of(changes));
    Map<String, String> options = new LinkedHashMap<>();
    for (int i = 1; i < given.size(); i += 2) options.put(given.get(i), given.get(i + 1));
    List<String> words = new ArrayList<>(List.of("fit", given.get(0), source));
    options.forEach((flag, value) -> words.add(flag + "=" + value));
    return words.toArray(String[]::new);
  }

  Outcome fit(Path source, Path directory, String... changes) {
    Outcome outcome = Fluxfit.run(command(source.toString(), directory, changes));
    assertThat(outcome.status()).as(outcome.err()).isLessThan(2);
    return outcome;
  }

  /** Opens the store and closes it, with no row in between. */
  Outcome open(Path directory, String... changes) throws IOException {
    return Fluxfit.pipe(Files.readAllLines(FIRST).get(0) + "\n", command("-", directory, changes));
  }

  private JsonNode expected() {
    return json("format-" + format + "-kinds/expected.json").get(kind);
  }

  /** Its writer's result after the second file. */
  JsonNode releasedResult() {
    return expected().get(expected().size() - 1);
  }

  /** The first step, if steps are emitted, and the results are those that its writer gave. */
  void assertReleasedAnswer(Outcome resumed) {
    List<JsonNode> events = new ArrayList<>(resumed.events("step").stream().limit(1).toList());
    events.addAll(resumed.events("result"));
    assertReleasedAnswer(events);
  }

  void assertReleasedAnswer(List<JsonNode> events) {
    assertThat(events).hasSize(expected().size());
    for (int i = 0; i < events.size(); i++)
      assertHas(events.get(i), expected().get(i), kind + "[" + i + "]");
  }

  private void assertHas(JsonNode actual, JsonNode expected, String path) {
    if (expected.isObject()) {
      // Its writer had only classical errors; ClassicalErrorsTest compares those.
      boolean robust = actual.path("errors").asText().equals("robust");
      expected.forEachEntry(
          (name, value) -> {
            if (!(robust && name.equals("stderr")))
              assertHas(actual.path(name), value, path + "." + name);
          });
    } else if (expected.isDouble()) {
      double tolerance = CASES.get(kind).path("tolerance").asDouble(1e-10);
      // Rows past max-rows count at the parameters of their fold, and folds now come less often.
      if (kind.equals("archive")) tolerance = Math.max(tolerance, 1e-5);
      double value = expected.asDouble();
      assertThat(actual.asDouble()).as(path).isCloseTo(value, within(tolerance * Math.abs(value)));
    } else {
      assertThat(actual.toString()).as(path).isEqualTo(expected.toString());
    }
  }

  /** Each file of a directory, for telling whether any has changed. */
  static Map<String, String> contents(Path directory) throws IOException {
    Map<String, String> contents = new TreeMap<>();
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.toList()) {
        contents.put(
            file.getFileName().toString(),
            Base64.getEncoder().encodeToString(Files.readAllBytes(file)));
      }
    }
    return contents;
  }
}
