package io.fluxfit.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fluxfit.fit.Batch;
import io.fluxfit.format.Input;
import io.fluxfit.format.InputException;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Formula;
import io.fluxfit.formula.Model;
import io.fluxfit.read.cell.InputLimits;
import io.fluxfit.read.source.ByteSource;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.testing.RowsAsText;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.test.StepVerifier;

class BatchReaderTest {
  private static final Formula LINE = Formula.parse(RowsAsText.LINE);

  @TempDir Path folder;

  private static String repeat(int count, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining());
  }

  private static List<String> counting(int count) {
    return IntStream.range(0, count).mapToObj(i -> i + " " + (i % 7)).toList();
  }

  private static byte[] gzip(String... members) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (String member : members) {
      try (OutputStream zip = new GZIPOutputStream(bytes)) {
        zip.write(member.getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  @Test
  void quotedLinesThatLookLikeRowsMayCrossChunks() {
    String text =
        "x,y,note\n"
            + repeat(60_000, i -> i + "," + (i % 7) + ",\"" + "9,9,\n".repeat(i % 9) + "\"\n")
            + "bad\n";
    List<String> expected = new ArrayList<>(counting(60_000));
    expected.add("malformed line " + text.lines().count());
    assertThat(RowsAsText.line().file(text)).isEqualTo(expected);
  }

  @Test
  void nestedObjectsThatLookLikeRowsMayCrossChunks() {
    String row = "{\"x\":%d,\"l\":[{\"x\":9},{\"y\":9}],\"s\":\"},{\",\"y\":%d},";
    String text = "[" + repeat(40_000, i -> row.formatted(i, i % 7)) + "]";
    assertThat(RowsAsText.line().file(text)).isEqualTo(counting(40_000));
  }

  @Test
  void batchesStayWholeIfNoReceiptComes() {
    String text = "x,y\n" + repeat(200_000, i -> i + "," + (i % 7) + "\n");
    Input input =
        Input.open(new ByteArrayInputStream(text.getBytes(UTF_8)), LINE, ReadOptions.defaults());
    List<Batch> batches = input.batches(false).collectList().block(RowsAsText.PATIENCE);
    assertThat(batches.stream().flatMap(batch -> RowsAsText.line().show(batch).stream()).toList())
        .isEqualTo(counting(200_000));
    assertThat(batches).allMatch(batch -> batch.arrival() == 0);
  }

  @Test
  void everyKeyIsOneInstance() {
    String text =
        "k,x,y\n" + repeat(100_000, i -> (i % 2 == 0 ? "s" : "sensor-no-") + i % 5000 + ",1,2\n");
    ReadOptions options = ReadOptions.builder().key("k").build();
    List<String> keys = new ArrayList<>();
    Input.open(new ByteArrayInputStream(text.getBytes(UTF_8)), LINE, options)
        .batches(false)
        .doOnNext(batch -> IntStream.range(0, batch.size()).forEach(r -> keys.add(batch.key(r))))
        .blockLast(RowsAsText.PATIENCE);
    assertThat(keys.stream().distinct()).hasSize(5000);
    for (int i = 5000; i < keys.size(); i += 97)
      assertThat(keys.get(i)).isSameAs(keys.get(i % 5000));
  }

  @Test
  void gzipIsReadToItsLastMemberAndATornOneIsAnError() throws IOException {
    byte[] zipped = gzip("x,y\n1,2\n", "3,4\n");
    assertThat(RowsAsText.line().file(zipped)).containsExactly("1 2", "3 4");
    assertThat(RowsAsText.line().pipe(zipped, 1)).containsExactly("1 2", "3 4");
    byte[] large = gzip("x,y\n" + repeat(200_000, i -> i + ",1\n"));
    for (byte[] whole : List.of(zipped, large))
      assertThatThrownBy(() -> RowsAsText.line().file(Arrays.copyOf(whole, whole.length - 5)))
          .isInstanceOf(InputException.class);
  }

  @Test
  void aSlowPipeIsDeliveredRowByRow() throws IOException {
    try (PipedOutputStream writer = new PipedOutputStream()) {
      PipedInputStream pipe = new PipedInputStream(writer);
      send(writer, "x;y\n1;2,5\n2;");
      StepVerifier.create(
              RowsAsText.line().rows(Input.open(pipe, LINE, ReadOptions.defaults()).batches(false)))
          .expectNext("1 2.5")
          .then(() -> send(writer, "4,5\n"))
          .expectNext("2 4.5")
          .thenCancel()
          .verify(RowsAsText.PATIENCE);
    }
  }

  private static void send(OutputStream writer, String text) {
    try {
      writer.write(text.getBytes(UTF_8));
      writer.flush();
    } catch (IOException failure) {
      throw new AssertionError(failure);
    }
  }

  @Test
  void aFileIsReadOnDemandAndTellsHowFar() throws IOException {
    Path file =
        Files.writeString(folder.resolve("big.csv"), "x,y\n" + "1234.5,6789.5\n".repeat(1_200_000));
    BatchReader input =
        new BatchReader(ByteSource.file(file), ReadRequest.toFit(LINE, ReadOptions.defaults()));
    StepVerifier.create(input.batches(false, null), 2)
        .expectNextCount(2)
        .then(() -> assertThat(input.bytesRead()).isBetween(1L, input.totalBytes() - 1))
        .thenRequest(Long.MAX_VALUE)
        .thenConsumeWhile(batch -> true)
        .expectComplete()
        .verify(RowsAsText.PATIENCE);
    assertThat(input.bytesRead()).isEqualTo(Files.size(file));
  }

  @Test
  void predictionPassesEveryColumnAlongAndNeedsNoTarget() {
    Model model = LINE.bindWithoutHeader(List.of("a", "b"));
    byte[] text = "Field run\nnote;X\n\"a;b\";1,5\n".getBytes(UTF_8);
    BatchReader input =
        new BatchReader(
            ByteSource.stream(new ByteArrayInputStream(text)),
            ReadRequest.toApply(model, ReadOptions.defaults(), model.inputs()));
    BatchWithCells records = input.records(false).blockFirst(RowsAsText.PATIENCE);
    assertThat(input.columns()).containsExactly("note", "X");
    assertThat(records.cells()).containsExactly(List.of("a;b", "1,5"));
    assertThat(RowsAsText.line().show(records.batch())).containsExactly("1.5 ?");
  }

  @Test
  void tenThousandColumnsAreRead() {
    String row = repeat(10_000, i -> i + ",") + "-1\n";
    List<String> rows =
        RowsAsText.of("y ~ .").file(repeat(10_000, i -> "x" + i + ",") + "y\n" + row.repeat(3));
    assertThat(rows).hasSize(3).containsOnly(row.strip().replace(',', ' '));
  }

  @Test
  void inputPastALimitIsRefused() {
    String endless = "9".repeat(InputLimits.MAX_LINE + 1);
    assertPastLimit(endless, "line 1: a row is longer");
    assertPastLimit("x,y\n1,2\n" + endless + "\n", "line 3: a row is longer");
    assertPastLimit("{\"x\":1,\"y\":2}\n{\"x\":\"" + endless, "line 2: a row is longer");
    assertPastLimit("m x=1,y=2\nm x=" + endless, "line 2: a row is longer");
    assertPastLimit(
        "x,y" + ",c".repeat(InputLimits.MAX_COLUMNS) + "\n", "more than 100000 columns");
    assertPastLimit("{\"x\":" + "[".repeat(100), "nested more than 64");
  }

  private static void assertPastLimit(String text, String message) {
    byte[] bytes = text.getBytes(UTF_8);
    for (Runnable way :
        List.<Runnable>of(
            () -> RowsAsText.line().file(bytes), () -> RowsAsText.line().body(bytes, 4096))) {
      assertThatThrownBy(way::run)
          .hasMessageContaining(message)
          .matches(refusal -> ((InputException) refusal).isPastLimit());
    }
  }

  @Test
  void whatIsNoFileIsNamed() {
    assertThatThrownBy(() -> Input.open(folder.resolve("gone.csv"), LINE, ReadOptions.defaults()))
        .hasMessageContainingAll("gone.csv", "no such file");
    assertThatThrownBy(() -> Input.open(folder, LINE, ReadOptions.defaults()))
        .hasMessageContaining("folder");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      x,y/           |       | a header, but no rows
      x,y/1,/2,NA/   |       | line 2: y is empty
      x,y/1,2,3/     |       | `columns` can name its fields
      x,y/1,2/3,E/   | x > 2 | line 3: 'E' in y is not a number
      x,y/1,2/       | x > 2 | meets `where`
      """)
  void inputWithNoUsableRowEndsWithTheCause(String text, String where, String cause) {
    byte[] bytes = text.replace('/', '\n').getBytes(UTF_8);
    BatchReader input =
        new BatchReader(
            ByteSource.stream(new ByteArrayInputStream(bytes)),
            ReadRequest.toFit(LINE, ReadOptions.builder().where(where).build()));
    input.requireUsableRow();
    assertThatThrownBy(() -> input.batches(false, null).blockLast(RowsAsText.PATIENCE))
        .hasMessageContaining(cause);
  }
}
