package io.fluxfit.format;

import io.fluxfit.fit.Batch;
import io.fluxfit.formula.Formula;
import io.fluxfit.formula.Model;
import io.fluxfit.read.BatchReader;
import io.fluxfit.read.source.ByteSource;
import io.fluxfit.read.spi.ReadRequest;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import reactor.core.publisher.Flux;

/**
 * A file or a stream of CSV, JSON, line protocol or labelled lines, or a workbook, gzipped or not,
 * whose format and columns are known.
 *
 * <p>Opening it blocks until the header and a first row have arrived. Its rows can be read once: on
 * demand, in order, on a thread that may block. It closes itself when they end or are cancelled.
 * Rows that run newest first come in the order of their times. Wrong input is an {@link
 * InputException}, and a formula that does not suit the columns a {@link
 * io.fluxfit.formula.syntax.FormulaException}; both have messages for the user.
 */
public final class Input implements AutoCloseable {
  private final BatchReader reader;

  private Input(ByteSource source, ReadRequest request) {
    reader = new BatchReader(source, request);
  }

  private Input(List<Path> files, ReadRequest request) {
    if (files.isEmpty()) throw new IllegalArgumentException("the list of files is empty");
    reader = new BatchReader(files.stream().map(ByteSource::file).toList(), request);
  }

  /**
   * Opens several files, each with a header of its own. They are read in turn, or merged by time if
   * the options say that their rows are {@linkplain ReadOptions.Builder#partial partial}.
   */
  public static Input open(List<Path> files, Formula formula, ReadOptions options) {
    return new Input(files, ReadRequest.toFit(formula, options));
  }

  /** Opens several files for a fitter that exists already: batches hold this model's columns. */
  public static Input open(List<Path> files, Model model, ReadOptions options) {
    return new Input(files, ReadRequest.toFit(model, options));
  }

  /** Opens a file and binds the formula to its columns. */
  public static Input open(Path file, Formula formula, ReadOptions options) {
    return new Input(ByteSource.file(file), ReadRequest.toFit(formula, options));
  }

  /** Opens a stream, such as a pipe, and binds the formula to its columns. */
  public static Input open(InputStream stream, Formula formula, ReadOptions options) {
    return new Input(ByteSource.stream(stream), ReadRequest.toFit(formula, options));
  }

  /** Opens a file for a fitter that exists already: batches hold this model's columns. */
  public static Input open(Path file, Model model, ReadOptions options) {
    return new Input(ByteSource.file(file), ReadRequest.toFit(model, options));
  }

  /** Opens a stream for a fitter that exists already: batches hold this model's columns. */
  public static Input open(InputStream stream, Model model, ReadOptions options) {
    return new Input(ByteSource.stream(stream), ReadRequest.toFit(model, options));
  }

  /** Opens a log that is read for ever, as it grows and through rotation and truncation. */
  public static Input follow(Path file, Formula formula, ReadOptions options) {
    return new Input(ByteSource.followed(file), ReadRequest.toFit(formula, options));
  }

  /** Follows a log for a fitter that exists already: batches hold this model's columns. */
  public static Input follow(Path file, Model model, ReadOptions options) {
    return new Input(ByteSource.followed(file), ReadRequest.toFit(model, options));
  }

  /** The formula, bound to this input's columns. The batches suit {@code Fitter.of(model())}. */
  public Model model() {
    return reader.model();
  }

  /**
   * What the user should know about how the input is read, such as columns left out. Some, such as
   * which lines were the table, come only when the rows have ended.
   */
  public List<String> notes() {
    return reader.notes();
  }

  /**
   * The rows. A batch is filled again after its receipt has been called.
   *
   * @param needsTime whether rows need a time; see {@code Settings.needsTime()}
   */
  public Flux<Batch> batches(boolean needsTime) {
    return reader.batches(needsTime, null);
  }

  /**
   * The rows that were not learned before. Each batch of a file has a {@link Batch#position},
   * except that a last line with no line end comes in a {@link Batch#isProvisional provisional}
   * one. A stream is read whole and has no positions. Rows that were sorted have {@link
   * Batch#marks} in their last batch. Files that are read in turn cannot be resumed together.
   *
   * @param marks the latest saved mark of each source
   */
  public Flux<Batch> batches(boolean needsTime, Map<String, String> marks) {
    return reader.batches(needsTime, marks);
  }

  /** Stops reading, and closes the file or the stream. */
  @Override
  public void close() {
    reader.close();
  }
}
