package io.fluxfit.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.fluxfit.Fitter;
import io.fluxfit.fit.Observation;
import io.fluxfit.fit.Result;
import io.fluxfit.formula.Formula;
import io.fluxfit.formula.Model;
import io.fluxfit.testing.Fluxfit;
import io.fluxfit.testing.Fluxfit.Outcome;
import io.fluxfit.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

/** Compiles and runs what is exported. */
class ExportTest {
  private static final List<String> AWKWARD =
      List.of(
          "raw (mV)",
          "raw [mV]",
          "*/ x /*",
          "a??/",
          "line\nbreak\\",
          "double",
          "lambda",
          "NAN",
          "温度",
          "é\"'",
          "1st",
          "exp",
          "key",
          "part1",
          "__x",
          "coding: nonsense",
          "\u202e",
          "%s");

  @TempDir Path folder;

  private static String output(String... command) throws Exception {
    try (Fluxfit.Running running = Fluxfit.start(new ProcessBuilder(command))) {
      Outcome outcome = running.await();
      assertThat(outcome.err()).isEmpty();
      assertThat(outcome.status()).isZero();
      return outcome.out();
    }
  }

  /** The value of each call, which must be written alike in both languages. */
  private double[] evaluate(String language, String source, List<String> calls) throws Exception {
    StringBuilder program = new StringBuilder(source);
    String printed;
    if (language.equals("c")) {
      program.append("#include <stdio.h>\nint main(void) {\n");
      for (String call : calls) program.append("printf(\"%.17g\\n\", " + call + ");\n");
      Path file = Files.writeString(folder.resolve("fit.c"), program + "return 0;\n}\n");
      String binary = folder.resolve("fit").toString();
      output(
          Programs.require("cc").toString(),
          "-std=c99",
          "-pedantic",
          "-Wall",
          "-Wextra",
          "-Werror",
          file.toString(),
          "-o",
          binary,
          "-lm");
      printed = output(binary);
    } else {
      for (String call : calls) program.append("print(" + call + ")\n");
      Path file = Files.writeString(folder.resolve("fit.py"), program);
      printed = output(Programs.require("python3").toString(), "-W", "error", file.toString());
    }
    return printed
        .lines()
        .mapToDouble(
            line -> Double.parseDouble(line.replaceAll("-?nan", "NaN").replace("inf", "Infinity")))
        .toArray();
  }

  private static void assertAgree(double actual, double expected, String what) {
    if (Double.isFinite(expected))
      assertThat(actual).as(what).isCloseTo(expected, within(1e-14 * (1 + Math.abs(expected))));
    else assertThat(Double.valueOf(actual)).as(what).isEqualTo(Double.valueOf(expected));
  }

  private String export(String rows, String language, List<String> fitArgs, String... flags)
      throws IOException {
    List<String> fit = new ArrayList<>(List.of("fit", "-o", "json"));
    fit.addAll(fitArgs);
    Path saved =
        Files.writeString(
            folder.resolve("result.json"), Fluxfit.pipe(rows, fit.toArray(String[]::new)).out());
    List<String> args = new ArrayList<>(List.of("export", saved.toString(), "--to", language));
    args.addAll(List.of(flags));
    Outcome outcome = Fluxfit.run(args.toArray(String[]::new));
    assertThat(outcome.status()).as(outcome.err()).isZero();
    return outcome.out();
  }

  @ParameterizedTest
  @ValueSource(strings = {"c", "python"})
  void everyOperationAgreesEvenOutsideItsDomain(String language) throws Exception {
    List<String> forms =
        List.of(
            "a - (x - z)",
            "a/(x/z)",
            "-(a*x) - -z",
            "x^z",
            "(-x)^3",
            "x^-1",
            "1/(1 + exp(a*x))",
            "log(x)",
            "log2(x)",
            "log10(x)",
            "sqrt(x)",
            "abs(x)",
            "sign(x)",
            "sin(x)",
            "cos(1/x)",
            "tan(x)",
            "asin(x)",
            "acos(x)",
            "atan(x)",
            "atan2(x, z)",
            "sinh(x)",
            "cosh(x)",
            "tanh(x)",
            "erf(x)",
            "min(log(x), z)",
            "max(z, log(x))",
            "x/0",
            "if(x <= z and not x == 0, log(x), 2)",
            "if(log(x) > 0 or z >= 1, 1, 2)",
            "if(x != z, 1, 2)",
            "((x + z)^2)^2",
            "tanh(x*".repeat(40) + "z" + ")".repeat(40));
    String right = "0";
    for (int i = 0; i < forms.size(); i++)
      right += " + if(form == " + i + ", " + forms.get(i) + ", 0)";
    Model model =
        Formula.parse("y = " + right).bind(List.of("form", "x", "z", "y"), List.of(), List.of());
    List<String> calls = new ArrayList<>();
    List<Double> expected = new ArrayList<>();
    double[] values = {-801, -0.5, 0, 0.3, 2, 801};
    for (int i = 0; i < forms.size(); i++) {
      for (double x : values) {
        for (double z : new double[] {-0.5, 0, 2, 801}) {
          calls.add("predict(%d.0, %s, %s)".formatted(i, x, z));
          expected.add(
              model.evaluator().evaluateRow(new double[] {i, x, z, 0}, new double[] {1.1})[1]);
        }
      }
    }
    String source =
        Export.to(language, model, List.of(new Export.KeyedFit(null, Map.of("a", 1.1), 0)));
    double[] actual = evaluate(language, source, calls);
    for (int i = 0; i < calls.size(); i++)
      assertAgree(actual[i], expected.get(i), forms.get(i / 24) + " in " + calls.get(i));
  }

  @ParameterizedTest
  @ValueSource(strings = {"c", "python"})
  void namesAndKeysStayText(String language) throws Exception {
    List<String> header = new ArrayList<>(AWKWARD);
    header.add("y */");
    Model model = Formula.parse("`y */` ~ . - 1").bind(header, List.of(), List.of());
    List<Export.KeyedFit> fits = new ArrayList<>();
    List<String> calls = new ArrayList<>();
    String arguments =
        IntStream.rangeClosed(1, AWKWARD.size())
            .mapToObj(i -> i + ".0")
            .collect(Collectors.joining(", "));
    for (String key : AWKWARD) {
      // Each key has a coefficient for the column of its own name alone.
      Map<String, Double> parameters = new HashMap<>();
      for (String name : AWKWARD) parameters.put(name, name.equals(key) ? 1.0 : 0.0);
      fits.add(new Export.KeyedFit(key, parameters, 0));
      StringBuilder octal = new StringBuilder();
      for (byte b : key.getBytes(UTF_8)) octal.append("\\%03o".formatted(b & 0xff));
      String literal = language.equals("c") ? "\"" + octal + "\"" : "b\"" + octal + "\".decode()";
      calls.add("predict(" + literal + ", " + arguments + ")");
    }
    assertThat(evaluate(language, Export.to(language, model, fits), calls))
        .containsExactly(IntStream.rangeClosed(1, AWKWARD.size()).asDoubleStream().toArray());
  }

  @ParameterizedTest
  @ValueSource(strings = {"c", "python"})
  void aSavedFleetGivesTheTargetItselfToo(String language) throws Exception {
    StringBuilder rows = new StringBuilder("time,unit,y\n1767225600,new,1\n");
    for (int i = 0; i < 20; i++)
      rows.append(
          (1_767_225_600 + i)
              + ","
              + (i % 2 == 0 ? "a" : "b")
              + ","
              + Math.exp(1 + 0.1 * i)
              + "\n");
    List<String> fit =
        List.of("log(y) = c + k*s*elapsed", "--time", "time", "--key", "unit", "--fix", "s=2");
    String fleet = export(rows.toString(), language, fit);
    assertThat(fleet).doesNotContain("\"new\"");
    double[] values =
        evaluate(
            language,
            fleet,
            List.of("predict(\"b\", 10.0)", "predict_y(\"b\", 10.0)", "first_time(\"b\")"));
    assertThat(values)
        .containsExactly(new double[] {2.1, Math.exp(2.1), 1_767_225_601}, within(1e-12));
    String one = export(rows.toString(), language, fit, "--only", "a");
    assertThat(evaluate(language, one, List.of("predict_y(10.0)"))[0])
        .isCloseTo(Math.exp(2), within(1e-12));
  }

  @Test
  void whatCannotBeExportedIsRefused() throws IOException {
    Path saved =
        Files.writeString(
            folder.resolve("result.json"),
            Fluxfit.pipe("x,y\n1,2\n", "fit", "y ~ x", "-o", "json").out());
    Outcome unusable = Fluxfit.run("export", saved.toString(), "--to", "c");
    assertThat(unusable.status()).isEqualTo(1);
    assertThat(unusable.out()).isEmpty();
    assertThat(Fluxfit.run("export", saved.toString(), "--to", "c", "--only", "k").err())
        .contains("no fit for the key k");

    Flux<Observation> rows = Flux.range(0, 9).map(i -> Observation.of(i, 2 * i));
    Result result = Fitter.of("y = a*x", "x").build().results(rows).blockLast();
    assertThat(result.export("python")).contains("def predict(x: float)");
    assertThatThrownBy(() -> result.export("rust")).hasMessageContaining("c or python");
  }
}
