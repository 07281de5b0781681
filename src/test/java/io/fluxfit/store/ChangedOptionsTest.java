package io.fluxfit.store;

import static io.fluxfit.store.RecordedStore.FIRST;
import static io.fluxfit.store.RecordedStore.SECOND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.testing.Fluxfit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A store opens under every option that may change, and under no other value of the rest. */
@Timeout(120)
class ChangedOptionsTest {
  /** None of these leaves a row out, so the store's rows are those of an unchanged fit. */
  private static final List<String> FOR_ALL =
      List.of(
          "--start a=3",
          "--starts 5 --seed 7",
          "--l1 0.01",
          "--l2 0.01",
          "--bounds a=0..10",
          "--max-rows 400 --max-keys 1 --expire-after 1h --stale-after 1h --name other",
          "--where x>=0 --missing -200 --time t --zone Europe/Rome",
          "--emit step,prediction,result");

  private static final List<String> WITH_MEMORY =
      List.of("--batch 5", "--steps 3", "--on-change reset", "--emit anomaly,change,result");
  private static final List<String> AUTO = List.of("--bounds a=0..1.9", "--bounds a=1.5..1.5");
  private static final List<String> CURVE = List.of("--start k=0.3 --starts 1");
  private static final List<String> RULE = List.of("--schedule inverse:2");
  private static final List<String> ADAM = List.of("--beta1 0.8 --beta2 0.99 --epsilon 1e-7");
  private static final List<String> MOMENTUM = List.of("--momentum 0.8");

  @TempDir Path folder;

  static Stream<Arguments> changes() {
    List<Arguments> changes = new ArrayList<>();
    add(changes, "line", List.of(WITH_MEMORY, AUTO));
    add(changes, "curve", List.of(WITH_MEMORY, AUTO, CURVE));
    add(changes, "rule", List.of(WITH_MEMORY, RULE, MOMENTUM, List.of("--rate 0.004")));
    add(changes, "rule-searched", List.of(WITH_MEMORY, CURVE, RULE, ADAM));
    add(changes, "minibatch", List.of(RULE, ADAM, List.of("--rate 0.05", "--steps 3")));
    add(changes, "minibatch-curve", List.of(CURVE, RULE, MOMENTUM));
    return changes.stream();
  }

  private static void add(List<Arguments> changes, String kind, List<List<String>> options) {
    Stream.concat(FOR_ALL.stream(), options.stream().flatMap(List::stream))
        .forEach(option -> changes.add(Arguments.of(new RecordedStore(1, kind), option)));
  }

  /** The second file but for the rows of the first, which a released store cannot recognise. */
  private Path newRows() throws IOException {
    List<String> lines = new ArrayList<>(Files.readAllLines(SECOND));
    lines.subList(1, lines.size()).removeAll(Files.readAllLines(FIRST));
    return Files.write(folder.resolve("new.csv"), lines);
  }

  private JsonNode fitBoth(RecordedStore store, String name, String[] before, String[] after) {
    store.fit(FIRST, folder.resolve(name), before);
    return store.fit(SECOND, folder.resolve(name), after).result();
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("changes")
  void anOptionMayComeAndGo(RecordedStore store, String option) throws IOException {
    String[] with = option.split(" ");
    String[] without = {};
    // Mini-batches, and a rule held to so many steps, stop where their path has taken them.
    boolean converges =
        !store.kind().startsWith("minibatch")
            && !(store.kind().startsWith("rule") && option.startsWith("--steps"));
    JsonNode always = fitBoth(store, "always", with, with);
    assertSameFit(fitBoth(store, "comes", without, with), always, converges);
    Path released = store.copyTo(folder.resolve("released"));
    assertSameFit(store.fit(newRows(), released, with).result(), always, converges);
    JsonNode never = store.fit(newRows(), store.copyTo(folder.resolve("never"))).result();
    assertSameFit(fitBoth(store, "goes", with, without), never, converges);
  }

  private static void assertSameFit(JsonNode actual, JsonNode expected, boolean converges) {
    assertThat(actual.get("n")).isEqualTo(expected.get("n"));
    assertThat(actual.get("status")).isEqualTo(expected.get("status"));
    if (!converges) return;
    expected
        .get("params")
        .forEachEntry(
            (name, value) ->
                assertThat(actual.get("params").get(name).asDouble())
                    .as(name)
                    .isCloseTo(value.asDouble(), within(1e-4)));
  }

  @Test
  void aReleasedRuleThatNeverSearchedMayBeginTo() throws IOException {
    RecordedStore searching = new RecordedStore(1, "rule-searched");
    Path state = new RecordedStore(1, "rule-unsearched").copyTo(folder.resolve("released"));
    assertSameFit(searching.fit(SECOND, state).result(), searching.releasedResult(), true);
  }

  @Test
  void rowsMayBeginAndCeaseToBeNumbered() throws IOException {
    RecordedStore plain = new RecordedStore(1, "line");
    RecordedStore numbered = new RecordedStore(1, "sequence");
    plain.assertReleasedAnswer(numbered.fit(SECOND, plain.copyTo(folder.resolve("begins"))));
    plain.assertReleasedAnswer(plain.fit(SECOND, numbered.copyTo(folder.resolve("ceases"))));
  }

  /** A release that adds a setting meets stores without it, which were made under its default. */
  @ParameterizedTest
  @CsvSource({"window, 50", "loss, huber", "optimizer, gd", "key, sensor", "weight, w"})
  void aSettingThatAStoreLacksHasItsDefault(String setting, String other) throws Exception {
    RecordedStore store = new RecordedStore(1, "line");
    try (Connection connection = Sqlite.writer(store.copyTo(folder).resolve("state.db"))) {
      Sqlite.execute(
          connection, "DELETE FROM entries WHERE CAST(name AS TEXT) = '" + setting + "'");
    }
    Map<String, String> before = RecordedStore.contents(folder);
    Outcome refused = store.open(folder, "--" + setting, other);
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("was made for", setting);
    assertThat(RecordedStore.contents(folder).equals(before)).as("untouched").isTrue();
    store.assertReleasedAnswer(store.fit(SECOND, folder));
  }
}
