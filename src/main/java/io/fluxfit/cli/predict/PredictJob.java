package io.fluxfit.cli.predict;

import io.fluxfit.assess.Columns;
import io.fluxfit.cli.console.Console;
import io.fluxfit.cli.console.ExitStatus;
import io.fluxfit.cli.options.PredictOptions;
import io.fluxfit.cli.wiring.Outlet;
import io.fluxfit.cli.wiring.ProcessContext;
import io.fluxfit.cli.wiring.PrometheusFeature;
import io.fluxfit.cli.wiring.RowJob;
import io.fluxfit.cli.wiring.RowSource;
import io.fluxfit.fit.Batch;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Skip;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Model;
import io.fluxfit.formula.syntax.Header;
import io.fluxfit.kafka.KafkaUrl;
import io.fluxfit.read.BatchReader;
import io.fluxfit.read.BatchWithCells;
import io.fluxfit.read.cell.WeightRule;
import io.fluxfit.read.source.ByteSource;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.rows.Aligner;
import io.fluxfit.rows.TimeOrder;
import io.fluxfit.write.Display;
import io.fluxfit.write.SavedResults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** Takes a source's rows to a saved result, and counts what becomes of them. */
final class PredictJob extends RowJob {
  private static final int MOST_PROBLEMS_NAMED = 5;

  private final PredictOptions options;
  private final SavedResults saved;
  private final RowNeeds needs;
  private final ReadRequest request;
  private final Settings settings;
  private final SavedFitCursor cursor;
  private long answered;
  private long extrapolated;
  private long failed;
  private long replayed;
  private long untaken;

  PredictJob(PredictOptions options, ProcessContext process) {
    super(process);
    this.options = options;
    if (options.score()) options.refuse("does not go with --score", "--solve", "--publish");
    saved = options.saved();
    String input = options.solve();
    Model model = saved.model();
    needs =
        input != null
            ? RowNeeds.toSolve(model, input)
            : options.score() ? RowNeeds.toScore(model) : RowNeeds.toPredict(model);
    ReadOptions reading = options.readOptions(saved);
    // Its rows have their time, whichever column held that of the fitted ones.
    if (PrometheusFeature.isMeant(options)) reading = reading.toBuilder().time(null).build();
    // A Kafka record has a key of its own.
    if (saved.isKeyed() && reading.key() == null && !KafkaUrl.isMeant(options.source()))
      throw new IllegalArgumentException(
          "the result has a fit for each key; name the column with --key");
    Model read = reading.partial() ? model : modelToRead(model);
    request = ReadRequest.toApply(read, reading, needs.columns);
    settings = options.reading().settings(read).with(Setting.NAME, saved.name());
    cursor =
        new SavedFitCursor(saved, read.columns(), reading, needs.variables, options.keepsCodes());
  }

  /** A bare number from a broker is read as the target, so the one column needed is made that. */
  private Model modelToRead(Model model) {
    boolean bare =
        PredictOptions.isUrl(options.source())
            && needs.columns.size() == 1
            && model.lookbacks().isEmpty();
    return bare ? Columns.of(List.of(), needs.columns, model.needsTime()) : model;
  }

  @Override
  public PredictOptions options() {
    return options;
  }

  @Override
  protected String name() {
    return settings.name();
  }

  @Override
  protected ReadRequest request() {
    return request;
  }

  @Override
  protected Settings settings() {
    return settings;
  }

  @Override
  protected boolean predicts() {
    return !options.score();
  }

  @Override
  protected int work() throws IOException {
    RowSource source = connectAndOpen();
    List<String> columns =
        Aligner.serves(settings) || options.score() || needsSorting(source)
            ? List.of()
            : source.columns();
    if (options.namesWeight() && !source.columns().isEmpty())
      Objects.requireNonNull(WeightRule.from(readOptions()))
          .columnsIn(new Header(source.columns()));
    RowReport report = report(columns);
    forEach(
        columns.isEmpty() ? wholeRows(source, needs.wanted) : source.records(this),
        rows -> take(rows, report));
    report.finish();
    return summarise();
  }

  /** Whether the file runs newest first, and that matters. Sorted rows keep no text. */
  private boolean needsSorting(RowSource source) {
    if (!saved.model().readsEarlierRows() || source.columns().isEmpty() || !isFinishedFile())
      return false;
    try (BatchReader file = new BatchReader(ByteSource.file(Path.of(options.source())), request)) {
      BatchWithCells first = file.records(settings.needsTime()).blockFirst();
      return first != null && TimeOrder.isNewestFirst(first.batch(), 1);
    }
  }

  private boolean isFinishedFile() {
    String name = options.source();
    return !options.follow() && !PredictOptions.isUrl(name) && Files.isRegularFile(Path.of(name));
  }

  private RowReport report(List<String> columns) throws IOException {
    Console console = process().console();
    if (options.score()) return new ScoreTable(cursor, options.output(), console.output());
    Outlet outlet = outlet();
    return new AnswerTable(
        cursor,
        needs,
        columns.isEmpty()
            ? new OwnColumns.AsRead(settings.model().columns())
            : new OwnColumns.AsWritten(columns),
        console,
        options.output(),
        outlet == null
            ? null
            : new AnswerPublisher(outlet, name(), cursor, needs, process()::isStopped));
  }

  private void take(BatchWithCells rows, RowReport report) throws IOException {
    Batch batch = rows.batch();
    boolean unsorted = cursor.rowNumber() == 0 && !rows.cells().isEmpty();
    if (unsorted && saved.model().readsEarlierRows() && TimeOrder.isNewestFirst(batch, 2)) {
      throw new IllegalArgumentException(
          "the rows run newest first, and the formula depends on their order; sort them, or give"
              + " a file without --follow");
    }
    for (int row = 0; row < batch.size(); row++) {
      String problem = cursor.load(batch, row);
      Skip mark = batch.skipped(row);
      if (mark == Skip.REPEATED || mark == Skip.RETAINED) replayed++;
      else if (mark == Skip.NO_TARGET && options.score()) untaken++;
      else if (mark != Skip.FILTERED) count(report.add(rows, row, problem), batch, row);
    }
    report.flush();
  }

  private void count(RowReport.RowFate outcome, Batch batch, int row) {
    if (outcome.problem() == null) {
      answered++;
      if (outcome.extrapolated()) extrapolated++;
    } else if (failed++ < MOST_PROBLEMS_NAMED) {
      say(
          Objects.requireNonNullElse(batch.place(row), "row " + cursor.rowNumber())
              + ": "
              + outcome.problem());
    }
  }

  /** Says what needs attention, and gives the exit status. */
  private int summarise() {
    if (extrapolated + failed + replayed + untaken > 0 && !process().console().isClosed()) {
      say(
          Display.count(answered, "row")
              + (options.score() ? " scored" : needs.solved < 0 ? " predicted" : " solved")
              + (extrapolated > 0
                  ? ", " + Display.count(extrapolated) + " of them outside the fitted range"
                  : "")
              + (failed > 0 ? "; " + Display.count(failed) + " could not be" : "")
              + (untaken > 0 ? "; " + Display.count(untaken, "reading") + " had no target" : "")
              + (replayed > 0
                  ? "; " + Display.count(replayed) + " repeated or retained, and passed over"
                  : ""));
    }
    return answered == 0 && (failed > 0 || options.score()) ? ExitStatus.UNUSABLE : ExitStatus.OK;
  }
}
