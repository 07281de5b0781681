package io.fluxfit.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.format.ReadOptions;
import io.fluxfit.testing.RowsAsText;
import org.junit.jupiter.api.Test;

class FitHintsTest {
  private static final RowsAsText LINE = RowsAsText.of("y ~ x");

  @Test
  void pooledSeriesAreNamedWhetherTheyTakeTurnsOrFollowEachOther() {
    String inTurns = "room,x,y\n" + "attic,1,2\ncellar,1,3\n".repeat(10);
    String sorted = "entity_id,x,y\n" + "a,1,2\n".repeat(50_000) + "b,1,3\n".repeat(50);
    assertThat(LINE.notes(inTurns))
        .singleElement()
        .asString()
        .contains("attic, cellar", "`key room`");
    assertThat(LINE.notes(sorted)).singleElement().asString().contains("`key entity_id`");
    assertThat(new RowsAsText("y ~ x", ReadOptions.builder().key("room")).notes(inTurns)).isEmpty();
    assertThat(
            new RowsAsText("y ~ x", ReadOptions.builder().where("room == 'attic'")).notes(inTurns))
        .isEmpty();
  }

  @Test
  void flagsAndSampleNamesAreNoSeries() {
    assertThat(LINE.notes("state,x,y\n" + "ok,1,2\nok,1,2\nlow,1,3\n".repeat(10))).isEmpty();
    assertThat(LINE.notes("name,x,y\na,1,2\nb,1,2\nc,1,2\nd,1,2\n")).isEmpty();
  }

  @Test
  void aDateInAnExponentNamesElapsed() {
    String text = "time,y\n2026-03-14 08:00,80\n";
    assertThat(RowsAsText.of("y = c + a*exp(-time/tau)").notes(text))
        .singleElement()
        .asString()
        .contains("elapsed");
    assertThat(RowsAsText.of("y = c + exp(-(time - t0)/tau)").notes(text)).isEmpty();
    assertThat(RowsAsText.of("y = a*time + b").notes(text)).isEmpty();
  }
}
