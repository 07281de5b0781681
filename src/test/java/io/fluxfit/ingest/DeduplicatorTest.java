package io.fluxfit.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.fit.Batch;
import io.fluxfit.state.schema.SequencesRecord;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class DeduplicatorTest {
  private Deduplicator repeats = new Deduplicator();

  /** Sends the numbers of one life of a device, and returns how many were dropped. */
  private int dropped(int life, long from, long to, int step) {
    int dropped = 0;
    for (long number = from; number < to; number += step) {
      Batch batch = Batch.of(new double[] {number % 97}, new double[] {life});
      if (repeats.isRepeat((double) number, batch, 0)) dropped++;
    }
    return dropped;
  }

  @Property(seed = "1", tries = 200)
  void agreesWithASetInAnyOrderAndThroughSaves(@ForAll List<@IntRange(max = 300) Integer> numbers) {
    repeats = new Deduplicator();
    Set<Integer> seen = new HashSet<>();
    for (int number : numbers) {
      assertThat(dropped(1, number, number + 1L, 1)).isEqualTo(seen.add(number) ? 0 : 1);
      SequencesRecord saved = repeats.save();
      repeats = new Deduplicator();
      repeats.restore(saved);
    }
  }

  @Test
  void dropsAWholeReplayInLittleMemory() {
    assertThat(dropped(1, 0, 200_000, 1)).isZero();
    assertThat(dropped(1, 0, 200_000, 1)).isEqualTo(200_000);
    assertThat(repeats.save().getSerializedSize()).isLessThan(2_000);
  }

  @Test
  void countsNumbersThatArePassedOverUntilTheyCome() {
    dropped(1, 0, 100, 1);
    dropped(1, 4_100, 4_200, 1);
    assertThat(repeats.missed()).isEqualTo(4_000);
    dropped(1, 1_000, 1_500, 1);
    assertThat(repeats.missed()).isEqualTo(3_500);
    repeats.noteUnnumbered();
    dropped(1, 4_201, 4_300, 1);
    dropped(2, 0, 50, 1);
    assertThat(repeats.missed()).isEqualTo(3_500);
  }

  @Test
  void numbersThatDoNotCountOneByOneHaveNoGaps() {
    dropped(1, 0, 2, 1);
    dropped(1, 3, 3_000, 3);
    assertThat(repeats.missed()).isZero();
  }

  @Test
  void takesTimesAsNumbers() {
    long start = 1_772_615_700_000L;
    assertThat(dropped(1, start, start + 1_000_000, 1_000)).isZero();
    assertThat(dropped(1, start, start + 2_000_000, 1_000)).isEqualTo(1_000);
  }

  @Test
  void aRestartLosesNothingHoweverShortOrLongTheLifeBefore() {
    int life = 0;
    for (int rows : new int[] {1, 3, 256, 256, 10_000, 2})
      assertThat(dropped(++life, 0, rows, 1)).isZero();
  }

  @Test
  void aRestartLosesNothingWhereverTheCounterBegins() {
    dropped(1, 1_001, 5_000, 1);
    assertThat(dropped(2, 1_001, 5_000, 1)).isZero();
    assertThat(dropped(3, 0, 5_000, 1)).isZero();
  }

  @Test
  void aRestartAfterALifeFullOfGapsLosesNothing() {
    dropped(1, 5_001, 9_000, 2);
    assertThat(dropped(2, 0, 9_000, 1)).isZero();
  }

  @Property(seed = "1", tries = 100)
  void aRestartWhoseFirstMessagesAreLostIsSoonNoticed(@ForAll @IntRange(max = 2_000) int lost) {
    repeats = new Deduplicator();
    dropped(1, 0, 3_000, 1);
    assertThat(dropped(2, lost, 3_000, 1)).isLessThanOrEqualTo(lost < 16 ? 0 : lost / 8);
  }

  @Test
  void aSecondDeliveryMaySpanARestart() {
    dropped(1, 0, 1_000, 1);
    dropped(2, 0, 10, 1);
    assertThat(dropped(1, 990, 1_000, 1) + dropped(2, 0, 10, 1)).isEqualTo(20);
    assertThat(dropped(2, 10, 2_000, 1)).isZero();
  }

  @Test
  void aJoinedRowIsARepeatWhateverItsInputs() {
    Batch batch = Batch.of(new double[] {1, 2}, new double[] {5, 5});
    batch.markJoined();
    assertThat(repeats.isRepeat(0, batch, 0)).isFalse();
    assertThat(repeats.isRepeat(0, batch, 1)).isTrue();
  }
}
