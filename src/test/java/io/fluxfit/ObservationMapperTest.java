package io.fluxfit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.fluxfit.fit.Observation;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ObservationMapperTest {
  private record Reading(
      Long sensor, Instant time, Double reference, BigDecimal temp, boolean heated, int raw) {}

  private static final Instant TIME = Instant.parse("2026-03-01T12:00:00.123456789Z");
  private final Reading reading = new Reading(7L, TIME, 2.5, BigDecimal.TEN, true, 512);

  @Test
  void aRecordsComponentsAreFoundByNameInAnyOrder() {
    Fitter fitter = Fitter.of("reference ~ raw + Temp + heated").build();
    ObservationMapper<Reading> mapper =
        fitter.mapper(Reading.class).key(Reading::sensor).time(Reading::time).weight(Reading::raw);

    Observation row = mapper.apply(reading);
    assertThat(row.values()).containsExactly(512, 10, 1, 2.5);
    assertThat(row.key()).isEqualTo("7");
    assertThat(row.time()).isEqualTo(TIME);
    assertThat(row.weight()).isEqualTo(512);
    assertThat(mapper.apply(new Reading(null, null, null, BigDecimal.ONE, false, 1)))
        .isEqualTo(Observation.of(1, 1, 0, Double.NaN).withKey(""));
  }

  @Test
  void functionsReadAnyClassAndTakeTheirColumnsFromARecord() {
    Fitter fitter = Fitter.of("reference = a*raw + b", "raw").build();
    ObservationMapper<Reading> plain = fitter.mapper(Reading.class);

    assertThat(plain.column("raw", r -> r.raw() / 2.0).apply(reading))
        .isEqualTo(Observation.of(256, 2.5));
    assertThat(plain.apply(reading)).isEqualTo(Observation.of(512, 2.5));
    assertThat(
            fitter
                .mapper(Map.class)
                .column("reference", Map::size)
                .column("raw", map -> 4)
                .apply(Map.of()))
        .isEqualTo(Observation.of(4, 0));
  }

  @Test
  void aComponentDoesNotStandForTwoColumnsThatDifferInCase() {
    ObservationMapper<Reading> mapper =
        Fitter.of("reference = a*temp + b*Temp", "temp", "Temp").build().mapper(Reading.class);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> mapper.apply(reading))
        .withMessageStartingWith("the fit needs Temp,");
    assertThat(mapper.column("Temp", Reading::raw).apply(reading).values())
        .containsExactly(10, 512, 2.5);
  }

  @Test
  void aColumnThatCannotBeReadIsNamed() {
    ObservationMapper<Reading> lacking =
        Fitter.of("y = a*raw", "raw").build().mapper(Reading.class);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> lacking.apply(reading))
        .withMessage(
            "the fit needs y, but Reading has no record component of that name;"
                + " give the mapper column(\"y\", function)");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> lacking.column("z", Reading::raw))
        .withMessage("the fit has no column z; it has [raw, y]");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> Fitter.of("raw = a*time", "time").build().mapper(Reading.class).apply(reading))
        .withMessageContaining("as Instant, not as a number");
  }
}
