package io.fluxfit;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Holds the layers that docs/architecture.md draws. */
class ArchitectureTest {
  /** From the bottom up. A package may use those in lower rows, and no other. */
  private static final List<List<String>> LAYERS =
      List.of(
          List.of("text", "threads", "metrics.base", "KafkaUrl"),
          List.of("formula.syntax", "loss", "optimizer", "state.schema", "time"),
          List.of("format", "formula", "linalg", "read.text"),
          List.of("export"),
          List.of("fit", "read.cell", "read.workbook"),
          List.of("memory", "read.source", "read.spi", "root", "simulate"),
          List.of(
              "ingest",
              "metrics",
              "read.csv",
              "read.labelled",
              "read.json",
              "read.lineprotocol",
              "solve",
              "store"),
          List.of("rows"),
          List.of("learn", "read", "state"),
          List.of("Input", "inference", "overlap", "prometheus"),
          List.of("detect", "history", "write"),
          List.of("cli.console", "engine", "mqtt", "kafka.client"),
          List.of("assess"),
          List.of("Fitter", "view"),
          List.of("cli.options", "http", "kafka"),
          List.of("cli.wiring"),
          List.of("cli.commands"),
          List.of("cli.demo", "cli.predict"),
          List.of("cli"));

  /** The packages that hold both what lower layers need and the entry points above them. */
  private static final Map<String, String> ENTRY_POINTS =
      Map.of(
          "Fitter",
          "Fitter",
          "kafka.KafkaUrl",
          "KafkaUrl",
          "FitterBuilder",
          "Fitter",
          "format.Input",
          "Input",
          "format.BodyDecoder",
          "Input",
          "format.MessageDecoder",
          "Input");

  /** Jackson finds an event's or a calibration's JSON on the type itself, which asks for it. */
  private static final Set<String> JSON_FORMS =
      Set.of(
          "io.fluxfit.fit.Event uses io.fluxfit.write.EventMaps",
          "io.fluxfit.fit.Calibration uses io.fluxfit.write.SavedCalibration");

  private static final List<String> CORE =
      List.of(
          "formula",
          "optimizer",
          "loss",
          "linalg",
          "fit",
          "memory",
          "ingest",
          "rows",
          "history",
          "solve",
          "learn",
          "inference",
          "detect",
          "state",
          "engine",
          "simulate");

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("/bench/"))
          .importPackages("io.fluxfit");

  private static String part(JavaClass type) {
    String name = type.getName().substring("io.fluxfit.".length()).replaceAll("\\$.*", "");
    return ENTRY_POINTS.getOrDefault(
        name, name.contains(".") ? name.replaceAll("\\.[^.]*$", "") : "root");
  }

  private static int layer(String part) {
    for (int i = 0; i < LAYERS.size(); i++) if (LAYERS.get(i).contains(part)) return i;
    throw new AssertionError(part + " is in no layer");
  }

  @Test
  void aPackageUsesOnlyTheLayersBelowIt() {
    Set<String> upward = new TreeSet<>();
    for (JavaClass type : CLASSES) {
      for (Dependency dependency : type.getDirectDependenciesFromSelf()) {
        JavaClass used = dependency.getTargetClass().getBaseComponentType();
        if (!used.getName().startsWith("io.fluxfit.") || part(used).equals(part(type))) continue;
        if (layer(part(used)) >= layer(part(type)))
          upward.add(type.getName() + " uses " + used.getName());
      }
    }
    assertThat(upward).isSubsetOf(JSON_FORMS);
  }

  @Test
  void noTwoTypesShareAName() {
    assertThat(
            CLASSES.stream()
                .filter(type -> !type.getPackageName().equals("io.fluxfit.state.schema"))
                .map(JavaClass::getSimpleName)
                .filter(name -> !Set.of("", "package-info", "Builder").contains(name)))
        .doesNotHaveDuplicates();
  }

  @Test
  void theCoreNeedsNoOptionalLibrary() {
    List<String> core = new ArrayList<>(List.of("io.fluxfit"));
    for (String name : CORE) core.add("io.fluxfit." + name + "..");
    classes()
        .that()
        .resideInAnyPackage(core.toArray(String[]::new))
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "",
            "java..",
            "io.fluxfit..",
            // The JVM passes over an annotation whose class is absent.
            "com.fasterxml.jackson.annotation..",
            "com.google.protobuf..",
            "org.hipparchus..",
            "org.jspecify..",
            "org.reactivestreams..",
            "reactor.core..",
            "reactor.util..")
        .check(CLASSES);
  }
}
