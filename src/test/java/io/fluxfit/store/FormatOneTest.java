package io.fluxfit.store;

import static io.fluxfit.testing.Feeder.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.Store;
import io.fluxfit.Store.Shelf;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Result;
import io.fluxfit.fit.Span;
import io.fluxfit.testing.Feeder;
import io.fluxfit.testing.Line;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Stores of format 1 that were written through the library must open in every later release. */
class FormatOneTest {
  private static final Path FIXTURES = Path.of("src/test/resources/state/format-1");
  private static final int KEYS = 2;

  @TempDir Path directory;

  static Stream<Arguments> stores() {
    return Stream.of(
        Arguments.of(
            "fading",
            Fitter.of(Line.FORMULA, "x")
                .optimizer("auto")
                .optimizer("adam")
                .halfLife(100)
                .resetOnChange(true)),
        Arguments.of("window", Fitter.of(Line.FORMULA, "x").window(100)),
        Arguments.of("curve", Fitter.of("y = a*(x + 1)^p + b", "x")));
  }

  /**
   * What the stores were given. It left snapshots, a mark, an id, and a journal with a batch and a
   * reset.
   */
  private static void live(Feeder feeder) throws Exception {
    Batch fromFile = rows(0, 300, KEYS);
    fromFile.setArrival(0);
    fromFile.setPosition(Map.entry("log", "300"));
    feeder.feed(fromFile);
    feeder.feed(rows(300, 310, KEYS));
    feeder.feed(posted());
    feeder.session.reset("k1").block();
  }

  private static Batch posted() {
    Batch batch = rows(310, 320, KEYS);
    batch.setId("post");
    return batch;
  }

  @ParameterizedTest
  @CsvSource({
    "fading, 100, 20",
    "fading, 100, none",
    "fading, 100, 5000w",
    "curve, none, 50",
    "curve, none, auto",
    "window, none, 30"
  })
  void opensUnderAnotherHalfLife(String name, String from, String to) throws Exception {
    Files.copy(FIXTURES.resolve(name + ".db"), directory.resolve("state.db"));
    Store store = DiskStore.open(directory);
    assertThat(store.texts(Shelf.SETTINGS)).containsEntry("half-life", from);
    FitterBuilder fit =
        switch (name) {
          case "fading" ->
              Fitter.of(Line.FORMULA, "x").optimizer("auto").optimizer("adam").resetOnChange(true);
          case "window" -> Fitter.of(Line.FORMULA, "x").window(100);
          default -> Fitter.of("y = a*(x + 1)^p + b", "x");
        };
    if (!to.equals("none")) fit.halfLife(to.equals("auto") ? Span.AUTO : Span.parse(to));
    try (Feeder resumed = new Feeder(fit.build(), store)) {
      resumed.feed(rows(320, 328, KEYS));
      resumed.finish();
      Result result = resumed.result("k0");
      assertThat(result.history().observations()).isEqualTo(164);
      assertThat(result.usable()).isTrue();
      assertThat(result.effectiveN()).isGreaterThan(60);
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("stores")
  void continuesAsAnUnbrokenFit(String name, FitterBuilder fit) throws Exception {
    Path fixture = FIXTURES.resolve(name + ".db");
    Files.copy(fixture, directory.resolve("state.db"));
    Store store = DiskStore.open(directory);
    assertThat(store.marks()).isEqualTo(Map.of("log", "300"));
    assertThat(store.texts(Shelf.JOURNAL)).hasSize(2);
    try (Feeder resumed = new Feeder(fit.build(), store);
        Feeder unbroken = new Feeder(fit.build(), null)) {
      live(unbroken);
      for (Feeder feeder : new Feeder[] {resumed, unbroken}) {
        feeder.feed(posted());
        feeder.feed(rows(320, 400, KEYS));
        feeder.finish();
      }
      for (String key : new String[] {"k0", "k1"}) {
        Result got = resumed.result(key);
        Result want = unbroken.result(key);
        assertThat(got.n()).isEqualTo(want.n());
        assertThat(got.history().observations()).isEqualTo(200);
        assertThat(got.loss()).isCloseTo(want.loss(), withinPercentage(1e-4));
      }
    }
  }
}
