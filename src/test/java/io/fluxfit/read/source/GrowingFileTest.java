package io.fluxfit.read.source;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fluxfit.fit.Batch;
import io.fluxfit.format.Input;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Formula;
import io.fluxfit.testing.RowsAsText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.Disposable;

class GrowingFileTest {
  private static final Formula LINE = Formula.parse(RowsAsText.LINE);

  @TempDir Path folder;
  private final Map<String, String> marks = new HashMap<>();
  private final BlockingQueue<String> followed = new LinkedBlockingQueue<>();

  private List<String> save(Batch batch) {
    if (batch.position() != null) marks.put(batch.position().getKey(), batch.position().getValue());
    List<String> rows = RowsAsText.line().show(batch);
    if (batch.isProvisional()) rows.replaceAll(row -> row + " for now");
    return rows;
  }

  private List<String> resume(String name, String text) throws IOException {
    Path file = Files.writeString(folder.resolve(name), text);
    return Input.open(file, LINE, ReadOptions.defaults())
        .batches(false, marks)
        .concatMapIterable(this::save)
        .collectList()
        .block(RowsAsText.PATIENCE);
  }

  @Test
  void aFileResumesAfterItsLastWholeRow() throws IOException {
    assertThat(resume("log", "x,y\n1,2\n3,4")).containsExactly("1 2", "3 4 for now");
    assertThat(resume("log", "x,y\n1,2\n3,45\nbad\n")).containsExactly("3 45", "malformed line 4");
    assertThat(resume("renamed", "x,y\n1,2\n3,45\nbad\n")).isEmpty();
    assertThat(resume("older copy", "x,y\n1,2\n")).isEmpty();
    assertThat(marks).hasSize(1);
  }

  @Test
  void anotherFileAddsToTheFitEvenUnderTheSameNameAndFirstRow() throws IOException {
    assertThat(resume("log", "x,y\n0,0\n1,2\n")).hasSize(2);
    assertThat(resume("log", "x,y\n0,0\n5,6\n")).hasSize(2);
    assertThat(resume("log", "x,y\n0,0\n1,2\n")).isEmpty();
    assertThat(resume("log", "x,y\n0,0\n5,6\n7,8\n")).containsExactly("7 8");
  }

  @Test
  void aJsonArrayResumesThoughItsBracketMoves() throws IOException {
    assertThat(resume("log", "[{\"x\":1,\"y\":2}\n]\n")).containsExactly("1 2");
    assertThat(resume("log", "[{\"x\":1,\"y\":2},\n{\"x\":3,\"y\":4}\n]\n")).containsExactly("3 4");
  }

  @Test
  void aLargeFileResumesFromAnyBatch() throws IOException {
    StringBuilder text = new StringBuilder("x,y,note\n");
    for (int i = 0; i < 100_000; i++) text.append(i).append(",1,\"a\nb\"\n");
    Path file = Files.writeString(folder.resolve("log"), text);
    List<String> rows = new ArrayList<>();
    for (int before = -1; before < rows.size(); ) {
      before = rows.size();
      Input input = Input.open(file, LINE, ReadOptions.defaults());
      input.batches(false, marks).take(2).toIterable().forEach(batch -> rows.addAll(save(batch)));
    }
    assertThat(rows).isEqualTo(RowsAsText.line().file(text.toString()));
  }

  @Test
  void aMarkOfALaterVersionIsRefused() {
    marks.put("file:1", "2 something");
    assertThatThrownBy(() -> resume("log", "x,y\n1,2\n")).hasMessageContaining("unknown version");
  }

  @Test
  void aLogIsFollowedThroughHalfLinesRotationAndTruncation() throws Exception {
    Path log = Files.writeString(folder.resolve("log"), "x,y\n1,2\n3,");
    Disposable following =
        Input.follow(log, LINE, ReadOptions.defaults())
            .batches(false, marks)
            .subscribe(batch -> followed.addAll(save(batch)), error -> followed.add("" + error));
    try {
      expect("1 2");
      append(log, "4\n");
      expect("3 4");

      Path rotated = Files.move(log, folder.resolve("log.1"));
      append(log, "");
      append(rotated, "5,6\n7,8");
      append(log, "y,x\n10,9\n");
      expect("5 6", "malformed line 5", "9 10");

      Files.writeString(log, "12,11\n14,13\n16,15\n");
      expect("11 12", "13 14", "15 16");
    } finally {
      following.dispose();
    }
    assertThat(resume("log.1", "x,y\n1,2\n3,4\n5,6\n")).isEmpty();
  }

  @Test
  void aFollowedFileIsLiveAndAnOpenedOneIsNot() throws IOException {
    Path log = Files.writeString(folder.resolve("log"), "x,y\n1,2\n");
    try (Input opened = Input.open(log, LINE, ReadOptions.defaults());
        Input following = Input.follow(log, LINE, ReadOptions.defaults())) {
      assertThat(opened.batches(false).blockFirst(RowsAsText.PATIENCE).arrival()).isZero();
      assertThat(following.batches(false).blockFirst(RowsAsText.PATIENCE).arrival()).isPositive();
    }
  }

  private static void append(Path file, String text) throws IOException {
    Files.writeString(file, text, CREATE, APPEND);
  }

  private void expect(String... rows) throws InterruptedException {
    for (String row : rows) assertThat(followed.poll(60, TimeUnit.SECONDS)).isEqualTo(row);
  }

  @Test
  void aTimeThatOnlyStampsRowsDoesNotMakeATotalAReading() throws IOException {
    String rows = "2026-03-14 08:00,1,2\n".repeat(300);
    assertThat(resume("log", "time,x,y\n" + rows + "Total,300,600\n" + rows))
        .containsOnly("1 2", "malformed line 302");
  }
}
