package io.fluxfit;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.testing.Api;
import java.io.File;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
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

  private static List<Class<?>> types() throws Exception {
    List<Class<?>> types = new ArrayList<>();
    for (String name : Api.packages()) {
      for (String file : new File("target/classes", name.replace('.', '/')).list()) {
        if (!file.endsWith(".class")) continue;
        Class<?> type =
            ClassLoader.getSystemClassLoader().loadClass(name + "." + file.replace(".class", ""));
        if (isPublic(type)) types.add(type);
      }
    }
    return types;
  }

  private static boolean isPublic(Class<?> type) {
    return type == null
        || (Modifier.isPublic(type.getModifiers()) && isPublic(type.getEnclosingClass()));
  }

  @Test
  void theseAreAll() throws Exception {
    assertThat(types())
        .extracting(type -> type.getName().substring("io.fluxfit.".length()))
        .containsExactlyInAnyOrder(EXPORTED.strip().split("\\s+"));
  }

  @Test
  void onlyTheMethodsThatTheJavadocHidesNameAnyOther() throws Exception {
    Pattern ours = Pattern.compile("io\\.fluxfit\\.[\\w.$]+(?![\\w.$(])");
    List<Class<?>> types = types();
    List<String> names = types.stream().map(Class::getName).toList();
    assertThat(types.stream().flatMap(type -> Stream.of(type.getDeclaredMethods())))
        .filteredOn(method -> Modifier.isPublic(method.getModifiers()))
        .filteredOn(
            method ->
                ours.matcher(method.toGenericString())
                    .results()
                    .anyMatch(used -> !names.contains(used.group())))
        .extracting(Method::getName)
        .isSubsetOf("expression", "lookbacks");
  }
}
