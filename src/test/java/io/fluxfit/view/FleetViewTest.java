package io.fluxfit.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Span;
import io.fluxfit.testing.Feeder;
import io.fluxfit.testing.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import reactor.core.scheduler.Schedulers;

@Timeout(60)
class FleetViewTest {
  private static final double MONDAY = 1_772_409_600;

  private final FleetView view = new FleetView(Schedulers.single());
  private final AtomicLong clock = new AtomicLong(1_800_000_000_000L);
  private Feeder feeder;

  @AfterEach
  void close() {
    feeder.close();
  }

  private void start(FitterBuilder fit) {
    fit.clock(() -> Instant.ofEpochMilli(clock.get())).observedBy(view.observer());
    feeder = new Feeder(fit.build(), null);
  }

  private static FitterBuilder line() {
    return Fitter.of(Table.LINE, "x");
  }

  private void feed(String key, Table table) throws Exception {
    table.times = Table.column(table.size(), i -> MONDAY + 60.0 * i);
    Batch batch = table.batch();
    for (int row = 0; row < batch.size(); row++) batch.setKey(row, key);
    batch.setArrival(clock.get());
    feeder.feed(batch);
  }

  private JsonNode table(String text, String sort, int page) throws Exception {
    FleetView.Listing listing = new FleetView.Listing(text, sort, page);
    return new ObjectMapper().readTree(view.table(feeder.session, listing).block());
  }

  private JsonNode tableOnce(Predicate<JsonNode> ready) throws Exception {
    for (; ; Thread.sleep(20)) {
      JsonNode table = table("", "", 0);
      if (ready.test(table)) return table;
    }
  }

  private JsonNode tableOf(int keys) throws Exception {
    return tableOnce(table -> table.get("read").asInt() == keys);
  }

  private static List<String> keys(JsonNode table) {
    return table.get("entries").findValuesAsText("key");
  }

  private static List<String> gravest(JsonNode table) {
    return StreamSupport.stream(table.get("entries").spliterator(), false)
        .map(entry -> entry.get("key").asText() + " " + entry.at("/troubles/0/concern").asText())
        .toList();
  }

  @Test
  void troubledKeysComeFirstAndSayWhatIsWrongSinceWhen() throws Exception {
    start(line().halfLife(200));
    for (int i = 0; i < 3; i++) feed("fine-" + i, Table.line(i, 2_000));
    Table drifts = Table.line(3, 2_000);
    for (int i = 1_000; i < 2_000; i++) drifts.y[i] += (i - 1_000) * 2e-4 * drifts.x[i];
    feed("drifts", drifts);
    Table spikes = Table.line(4, 2_000);
    for (int i = 1_200; i < 2_000; i += 100) spikes.y[i] += 40;
    feed("spikes", spikes);
    feed("noisy", Table.curve(5, 2_000, i -> i % 100, x -> x / 2, 15));
    feed("stuck", Table.curve(6, 100, i -> 7, x -> x, 3));
    Table gaps = Table.line(7, 100);
    Arrays.fill(gaps.y, 0, 40, Double.NaN);
    feed("gaps", gaps);
    feed(null, Table.line(8, 5));
    JsonNode table = tableOf(8);

    assertThat(gravest(table))
        .containsExactly(
            "stuck undetermined",
            "drifts drifted",
            "spikes spiking",
            "noisy noisy",
            "gaps losing_rows",
            "fine-0 ",
            "fine-1 ",
            "fine-2 ");
    assertThat(table.get("rowsWithoutKey").asInt()).isEqualTo(5);
    assertThat(table.at("/entries/1/status").asText()).isEqualTo("converged");
    assertThat(table.at("/entries/1/troubles/0/text").asText()).startsWith("a has moved from 0.");
    assertThat(table.at("/entries/1/troubles/0/since").asDouble())
        .isBetween(MONDAY + 60 * 1_000, MONDAY + 60 * 1_500);
    assertThat(table.at("/entries/2/troubles/0/since").asDouble())
        .isCloseTo(MONDAY + 60 * 1_200, within(60 * 100.0));
    assertThat(table.at("/entries/3/errorRatio").asDouble()).isBetween(4.0, 6.0);
    assertThat(table.at("/entries/4/troubles/0/text").asText())
        .isEqualTo("of 100 rows, 40 skipped (40 missing)");
    assertThat(height(table.at("/entries/1/sparklines/0"))).isGreaterThan(35);
    assertThat(height(table.at("/entries/5/sparklines/0"))).isLessThan(20);
  }

  @Test
  void aDriftThatTheHalfLifeFollowsIsNamedThoughItWidensTheIntervals() throws Exception {
    start(line().halfLife(Span.AUTO));
    for (int i = 0; i < 8; i++) feed("fine-" + i, Table.line(i, 600));
    Table drifts = Table.line(20, 600);
    for (int i = 0; i < 600; i++) drifts.y[i] += i * 0.012;
    feed("drifts", drifts);

    assertThat(gravest(tableOf(9)))
        .filteredOn(line -> line.endsWith(" drifted"))
        .containsExactly("drifts drifted");
  }

  @Test
  void amongSilentKeysThoseWithMoreWrongComeFirstAndEachTroubleIsDated() throws Exception {
    start(line().window(500).staleAfter(Duration.ofMinutes(1)));
    for (int i = 0; i < 3; i++) feed("fine-" + i, Table.line(i, 4_000));
    Table steps = Table.line(3, 4_000);
    for (int i = 1_700; i < 4_000; i++) steps.y[i] += 30;
    feed("steps", steps);
    Table loosens = Table.line(4, 4_000);
    for (int i = 2_000; i < 4_000; i++) loosens.y[i] += i % 2 == 0 ? 12 : -12;
    feed("loosens", loosens);
    clock.addAndGet(120_000);
    JsonNode table = tableOnce(each -> each.at("/concerns/stale").asInt() == 5);

    assertThat(keys(table)).containsExactly("steps", "loosens", "fine-0", "fine-1", "fine-2");
    assertThat(table.at("/entries/0/troubles/0/text").asText()).doesNotContain("converged");
    assertThat(minutesUntil("drifted", table.at("/entries/0"))).isBetween(1_700.0, 1_720.0);
    assertThat(minutesUntil("noisy", table.at("/entries/1"))).isBetween(1_900.0, 2_200.0);
  }

  private static double minutesUntil(String concern, JsonNode entry) {
    JsonNode troubles = entry.get("troubles");
    int place = troubles.findValuesAsText("concern").indexOf(concern);
    return (troubles.path(place).path("since").asDouble() - MONDAY) / 60;
  }

  private static int height(JsonNode path) {
    int[] ys =
        Arrays.stream(path.asText().split("L"))
            .mapToInt(point -> Integer.parseInt(point.substring(point.indexOf(' ') + 1)))
            .sorted()
            .toArray();
    return ys[ys.length - 1] - ys[0];
  }

  @Test
  void itFollowsKeysThatComeFallSilentAndExpire() throws Exception {
    start(line().staleAfter(Duration.ofMinutes(1)).expireAfter(Duration.ofMinutes(10)));
    assertThat(tableOf(0).get("entries")).isEmpty();
    feed("old", Table.line(1, 50));
    double heard = clock.get() / 1e3;
    assertThat(gravest(tableOf(1))).containsExactly("old ");

    clock.addAndGet(120_000);
    feed("new", Table.line(2, 50));
    JsonNode table = tableOnce(each -> gravest(each).equals(List.of("old stale", "new ")));
    assertThat(table.at("/entries/0/troubles/0/since").asDouble()).isEqualTo(heard);
    assertThat(keys(table("", "-heard", 0))).containsExactly("new", "old");

    clock.addAndGet(540_000);
    assertThat(keys(tableOf(1))).containsExactly("new");
  }

  @Test
  void itSearchesWithoutCaseOrAccentsAndSortsNumbersAsNumbers() throws Exception {
    start(line());
    for (String key : List.of("s10", "Küche", "S9", "s009b", "Łódź", "Straße", "s1", "as1"))
      feed(key, Table.line(1, 5));
    tableOf(8);

    assertThat(keys(table("", "key", 0)))
        .containsExactly("as1", "Küche", "Łódź", "s1", "S9", "s009b", "s10", "Straße");
    assertThat(keys(table(" KUCH", "", 0))).containsExactly("Küche");
    assertThat(keys(table("lodz", "", 0))).containsExactly("Łódź");
    assertThat(keys(table("strassé", "", 0))).containsExactly("Straße");
    assertThat(keys(table("S1", "", 0))).containsExactly("s1", "as1", "s10");
    assertThat(keys(table(".*", "p99", -4))).isEmpty();
  }

  @Test
  void itPagesInEitherOrderWithTheUnknownLast() throws Exception {
    start(line().maxKeys(121));
    feed("young", Table.line(1, 1));
    for (int slope = 1; slope <= 122; slope++) {
      double a = slope;
      feed("k" + slope, Table.curve(slope, 5, i -> i, x -> a * x, 0.01));
    }

    assertThat(tableOf(121).get("refused").asInt()).isEqualTo(10);
    assertThat(keys(table("", "-p0", 0))).hasSize(50).startsWith("k120", "k119");
    assertThat(keys(table("", "p0", 1))).startsWith("k51");
    assertThat(keys(table("", "p0", 2))).endsWith("k120", "young");
    assertThat(keys(table("", "-p0", Integer.MAX_VALUE))).endsWith("k1", "young");
  }

  @Test
  void theNearestLimitComesFirst() throws Exception {
    start(Fitter.of("y = a*elapsed + b").reach(100));
    List<Double> slopes = List.of(0.1, 0.5, 2.0, -1.0);
    for (double slope : slopes)
      feed("k" + slope, new Table(Table.curve(1, 100, i -> i, x -> slope * x, 0.1).y));
    JsonNode table = tableOf(4);

    assertThat(gravest(table)).containsExactly("k2.0 at_limit", "k0.5 ", "k0.1 ", "k-1.0 ");
    assertThat(table.at("/entries/0/troubles/0/since").asDouble())
        .isCloseTo(MONDAY + 60 * 50, within(10.0));
    assertThat(table.at("/entries/2/limit").asText()).startsWith("in 15.").contains("hours");
  }
}
