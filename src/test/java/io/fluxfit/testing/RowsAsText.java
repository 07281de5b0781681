package io.fluxfit.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.fit.Batch;
import io.fluxfit.format.BodyDecoder;
import io.fluxfit.format.Input;
import io.fluxfit.format.MessageDecoder;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Formula;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import reactor.core.publisher.Flux;

/**
 * Reads text by each way in, and shows every row as {@code [key] values [@time] [*weight]} or its
 * fault.
 */
public final class RowsAsText {
  public static final String LINE = "y = a*x + b";
  public static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Formula formula;
  private final ReadOptions options;
  private final boolean timed;

  public RowsAsText(String formula, ReadOptions.Builder options) {
    this.formula = Formula.parse(formula);
    this.options = options.build();
    timed = this.options.time() != null || formula.contains("elapsed");
  }

  public static RowsAsText line() {
    return new RowsAsText(LINE, ReadOptions.builder().params(List.of("a", "b")));
  }

  public static RowsAsText of(String formula) {
    return new RowsAsText(formula, ReadOptions.builder());
  }

  public List<String> file(String text) {
    return file(text.getBytes(UTF_8));
  }

  public List<String> file(byte[] bytes) {
    return fromFile(bytes, this::rows);
  }

  public List<String> notes(String text) {
    return notes(text.getBytes(UTF_8));
  }

  /** What has been said about a file once it is read. */
  public List<String> notes(byte[] bytes) {
    return fromFile(
        bytes,
        input -> {
          input.batches(timed).blockLast(PATIENCE);
          return input.notes();
        });
  }

  public List<String> message(String text) {
    return message(text.getBytes(UTF_8));
  }

  public List<String> message(byte[] bytes) {
    Batch batch = new Batch(columns, 1);
    new MessageDecoder(formula.bindWithoutHeader(options.params()), options, timed)
        .decode(bytes, null, null, batch);
    return show(batch);
  }

  private List<String> fromFile(byte[] bytes, Function<Input, List<String>> reader) {
    try {
      Path file = Files.write(Files.createTempFile("rows", ".csv"), bytes);
      try {
        return reader.apply(Input.open(file, formula, options));
      } finally {
        Files.delete(file);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Through a stream that gives so many bytes at a time, and never says that more are coming. */
  public List<String> pipe(byte[] bytes, int step) {
    ByteArrayInputStream slow =
        new ByteArrayInputStream(bytes) {
          @Override
          public synchronized int read(byte[] into, int offset, int length) {
            return super.read(into, offset, Math.min(length, step));
          }

          @Override
          public synchronized int available() {
            return 0;
          }
        };
    return rows(Input.open(slow, formula, options));
  }

  public List<String> body(byte[] bytes, int step) {
    BodyDecoder body = new BodyDecoder(formula.bindWithoutHeader(options.params()), options, timed);
    List<String> rows = new ArrayList<>();
    for (int at = 0; at < bytes.length + step; at += step) {
      if (at < bytes.length)
        body.push(ByteBuffer.wrap(bytes, at, Math.min(step, bytes.length - at)));
      else body.end();
      for (Batch batch = body.next(); batch != null; batch = body.next()) rows.addAll(show(batch));
    }
    return rows;
  }

  /** The rows, which a file, a pipe and a posted body must agree on however the bytes arrive. */
  public List<String> everyWay(String text) {
    return everyWay(text.getBytes(UTF_8));
  }

  public List<String> everyWay(byte[] bytes) {
    List<String> rows = file(bytes);
    for (int step : new int[] {1, 7, 1 << 16}) {
      assertThat(pipe(bytes, step)).as("a pipe, in steps of %d", step).isEqualTo(rows);
      assertThat(body(bytes, step)).as("a body, in steps of %d", step).isEqualTo(rows);
    }
    return rows;
  }

  private List<String> rows(Input input) {
    columns = input.model().columns().size();
    return rows(input.batches(timed)).collectList().block(PATIENCE);
  }

  int columns = 2;

  public Flux<String> rows(Flux<Batch> batches) {
    return batches.concatMapIterable(
        batch -> {
          List<String> rows = show(batch);
          batch.receipt().acknowledge(batch.size(), 0);
          return rows;
        });
  }

  public List<String> show(Batch batch) {
    List<String> rows = new ArrayList<>();
    for (int row = 0; row < batch.size(); row++) {
      StringJoiner text = new StringJoiner(" ");
      if (batch.isKeyed()) text.add("[" + batch.key(row) + "]");
      if (batch.skipped(row) != null) {
        text.add(batch.skipped(row).label()).add("line " + batch.line(row));
      } else {
        for (int column = 0; column < columns; column++) text.add(plain(batch.get(column, row)));
        if (timed) text.add("@" + plain(batch.time(row)));
        if (options.weight() != null) text.add("*" + batch.weight(row));
      }
      rows.add(text.toString());
    }
    return rows;
  }

  public static String plain(double value) {
    return Double.isNaN(value)
        ? "?"
        : BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
  }
}
