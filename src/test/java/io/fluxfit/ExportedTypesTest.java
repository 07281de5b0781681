package io.fluxfit;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.fluxfit.testing.Api;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every type that a user can name. One is added only where a user must name it. */
class ExportedTypesTest {
  private static final String EXPORTED =
      """
      Engine FitObserver Fitter FitterBuilder LiveFit ObservationMapper Session
      Store Store$Changes Store$Failure Store$Shelf
      fit.Anomaly fit.Batch fit.Batch$Receipt fit.Calibration fit.Calibration$Estimate
      fit.Calibration$Solution fit.Change fit.Derived fit.Errors fit.Event fit.Event$Type fit.Loss
      fit.Observation fit.Prediction fit.Range fit.Reach fit.Result fit.Result$History fit.Score
      fit.Setting fit.Settings fit.Skip fit.Span fit.Status fit.Step fit.Totals
      fit.Warning fit.Warning$Code
      format.BodyDecoder format.Input format.InputException format.MessageDecoder
      format.ReadOptions format.ReadOptions$Builder format.ReadOptions$Decimal
      formula.Evaluator formula.Formula formula.Model
      kafka.KafkaFit kafka.KafkaUrl
      metrics.FitMetrics
      mqtt.MqttAccess mqtt.MqttSink mqtt.MqttSource mqtt.MqttUrl
      optimizer.Descent optimizer.Optimizer optimizer.Schedule
      prometheus.PrometheusSource
      store.DiskStore
      """;

  private static final List<String> PACKAGES = Api.packages();
  private static final List<JavaClass> TYPES =
      new ClassFileImporter()
          .importPath("target/classes").stream()
              .filter(type -> PACKAGES.contains(type.getPackageName()) && isPublic(type))
              .toList();

  private static boolean isPublic(JavaClass type) {
    return type.getModifiers().contains(JavaModifier.PUBLIC)
        && type.getEnclosingClass().map(ExportedTypesTest::isPublic).orElse(true);
  }

  @Test
  void theseAreAll() {
    assertThat(TYPES)
        .extracting(type -> type.getName().substring("io.fluxfit.".length()))
        .containsExactlyInAnyOrder(EXPORTED.strip().split("\\s+"));
  }

  @Test
  void theirMethodsNameNoOther() {
    Pattern ours = Pattern.compile("io\\.fluxfit\\.[\\w.$]+(?![\\w.$(])");
    List<String> names = TYPES.stream().map(JavaClass::getName).toList();
    assertThat(
            TYPES.stream()
                .map(JavaClass::reflect)
                .flatMap(
                    type ->
                        Stream.<Executable>concat(
                            Stream.of(type.getDeclaredMethods()),
                            Stream.of(type.getConstructors())))
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .map(Executable::toGenericString))
        .isNotEmpty()
        .filteredOn(
            signature ->
                !ours.matcher(signature)
                    .results()
                    .map(MatchResult::group)
                    .allMatch(names::contains))
        .isEmpty();
  }
}
