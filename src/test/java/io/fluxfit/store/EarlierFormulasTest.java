package io.fluxfit.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.Engine;
import io.fluxfit.Fitter;
import io.fluxfit.fit.Batch;
import io.fluxfit.testing.Client;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Fits that were stored when {@code x*z} was only a product, and e always a name. */
class EarlierFormulasTest {
  private static final Path ROOT = Path.of("src/test/resources/state/earlier-formulas");
  private static final String TERMS = "y ~ x*z + w + x/w + (x + z)";

  @TempDir Path folder;

  private static List<Double> parameters(JsonNode result) {
    return result.path("params").valueStream().map(JsonNode::asDouble).toList();
  }

  private Outcome resume(String store, String formula, String rows) throws IOException {
    if (!Files.exists(folder.resolve("state.db")))
      Files.copy(ROOT.resolve(store + ".db"), folder.resolve("state.db"));
    return Fluxfit.pipe(rows, "fit", formula, "--state", folder.toString(), "-o", "json");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      terms | 1 | y ~ x*z + w + x/w + (x + z)        | y ~ x:z + w + I(x/w) + I((x + z))
      terms | 2 | y ~ x*z + w + x/w + (x + z)        | y ~ x:z + w + I(x/w) + I((x + z))
      terms | 1 | y ~ x:z + w + I(x/w) + I(x + z)    |
      terms | 2 | y ~ I(x*z) + w + I(x/w) + I(x + z) |
      base  | 1 | y = a*e^x + ln*x*z + sign*w        | y = a*`e`^x + ln*x*z + sign*w
      base  | 2 | y = a*`e`^x + ln*x*z + sign*w      |
      """)
  void aStoreGoesOnAsItWasMade(String name, int format, String formula, String notice)
      throws IOException {
    Outcome resumed =
        resume(name + "-" + format, formula, Files.readString(ROOT.resolve("second.csv")));
    if (notice != null) assertThat(resumed.err()).contains(notice);
    JsonNode reopened = resume(name + "-" + format, formula, "x,z,w,y\n").result();
    List<Double> expected =
        parameters(Client.parse(Files.readString(ROOT.resolve(name + "-resumed.json"))));
    for (JsonNode result : List.of(resumed.result(), reopened)) {
      assertThat(result.path("n").asInt()).isEqualTo(60);
      assertThat(parameters(result))
          .zipSatisfy(expected, (got, want) -> assertThat(got).isCloseTo(want, within(1e-7)));
    }
  }

  @Test
  void aProgramIsToldHowToWriteTheFormulaThatWasStored() throws IOException {
    Files.copy(ROOT.resolve("terms-1.db"), folder.resolve("state.db"));
    Fitter crossed = Fitter.of("y ~ x*z + w + I(x/w)").build();
    try (var store = DiskStore.open(folder)) {
      assertThatThrownBy(() -> crossed.start(store))
          .hasMessageContaining("y~x:z+w+I(x/w)+I((x+z))");
    }
  }

  @Test
  void aKeysStateOfACrossingIsNotTakenForTheProduct() {
    Engine crossed = Fitter.of("y ~ x*z").build().engine(Set.of());
    crossed.accept(Batch.of(new double[] {1}, new double[] {2}, new double[] {3}));
    while (crossed.poll() != null) {}
    byte[] saved = crossed.save(null);
    assertThatThrownBy(() -> Fitter.of("y ~ x:z").build().engine(Set.of()).restore(null, saved))
        .hasMessageContaining("another fit");
  }

  @Test
  void aSavedResultPredictsAsItDid() throws IOException {
    List<Double> t = parameters(Client.parse(Files.readString(ROOT.resolve("terms.json"))));
    assertThat(Files.readString(ROOT.resolve("terms.json"))).contains(TERMS);
    assertThat(predicted("terms"))
        .isCloseTo(
            6 * t.get(0) + 4 * t.get(1) + 0.5 * t.get(2) + 5 * t.get(3) + t.get(4), within(1e-12));
    List<Double> b = parameters(Client.parse(Files.readString(ROOT.resolve("base.json"))));
    assertThat(predicted("base"))
        .isCloseTo(b.get(0) * b.get(1) * b.get(1) + 6 * b.get(2) + 4 * b.get(3), within(1e-12));
  }

  private static double predicted(String name) {
    Outcome outcome =
        Fluxfit.pipe(
            "x,z,w\n2,3,4\n", "predict", ROOT.resolve(name + ".json").toString(), "-o", "json");
    assertThat(outcome.status()).as(outcome.err()).isZero();
    return outcome.events().get(0).path("predicted").asDouble();
  }
}
