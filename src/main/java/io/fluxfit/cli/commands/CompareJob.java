package io.fluxfit.cli.commands;

import io.fluxfit.assess.HoldoutRanking;
import io.fluxfit.assess.JointBinding;
import io.fluxfit.cli.console.ExitStatus;
import io.fluxfit.cli.options.CompareOptions;
import io.fluxfit.cli.wiring.ProcessContext;
import io.fluxfit.cli.wiring.PrometheusFeature;
import io.fluxfit.cli.wiring.RowJob;
import io.fluxfit.cli.wiring.RowSource;
import io.fluxfit.fit.Score;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.fit.Span;
import io.fluxfit.formula.Formula;
import io.fluxfit.formula.Model;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.rows.Aligner;
import io.fluxfit.rows.Wanted;
import io.fluxfit.write.Display;
import io.fluxfit.write.Rankings;
import io.fluxfit.write.RowWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a source once for several formulas, and prints their ranking. */
final class CompareJob extends RowJob {
  private final CompareOptions options;
  private final JointBinding binding;
  private final ReadRequest request;
  private @Nullable Settings settings;

  CompareJob(CompareOptions options, ProcessContext process) {
    super(process);
    this.options = options;
    List<Formula> formulas = options.formulas();
    binding = new JointBinding(formulas);
    request = ReadRequest.toCompare(formulas.get(0), binding, options.readOptions());
    // Readers know the condition by the name that it has in a fit.
    process
        .console()
        .wordWith(text -> options.wording().apply(text.replace("`runs`", "`holdout`")));
  }

  @Override
  public CompareOptions options() {
    return options;
  }

  @Override
  protected String name() {
    return "compare";
  }

  @Override
  protected ReadRequest request() {
    return request;
  }

  @Override
  protected Settings settings() {
    return Objects.requireNonNull(settings);
  }

  @Override
  protected boolean predicts() {
    return false;
  }

  @Override
  protected int work() throws IOException {
    if (CompareOptions.isUrl(options.source()) && !PrometheusFeature.isMeant(options))
      throw new IllegalArgumentException(
          "compare needs a source that ends: files, a pipe or Prometheus");
    RowSource source = connectAndOpen();
    List<Settings> formulas = options.settings(binding.models());
    settings = toRead(source.model(), formulas.get(0));
    try (HoldoutRanking comparison =
        new HoldoutRanking(source.model(), formulas, options.heldShare())) {
      boolean lent = binding.models().stream().anyMatch(Aligner::readsBetweenRows);
      Wanted wanted = lent ? Wanted.PAIRS_AND_READINGS : Wanted.PAIRS;
      forEach(wholeRows(source, wanted), rows -> comparison.add(rows.batch()));
      if (process().isStopped()) say("stopped early; the ranking is of the rows that were read");
      List<Score> scores = comparison.rank();
      summarise(comparison);
      if (scores.get(0).problem() == null && scores.get(0).holdoutN() == 0)
        throw new IllegalArgumentException("--holdout leaves no usable row to judge by");
      print(scores, comparison.unit());
      return scores.get(0).problem() == null ? ExitStatus.OK : ExitStatus.UNUSABLE;
    }
  }

  /** Forgetting is the one thing of a fit's that the source must know: it may need the time. */
  private Settings toRead(Model joint, Settings fit) {
    Settings reading = options.reading().settings(joint);
    for (Setting<Span> forgetting : List.of(Setting.WINDOW, Setting.HALF_LIFE)) {
      Span span = fit.find(forgetting);
      if (span != null) reading = reading.with(forgetting, span);
    }
    return reading;
  }

  private void summarise(HoldoutRanking comparison) {
    if (!comparison.skipped().isEmpty())
      say("for every formula alike, " + Display.skipped(comparison.skipped()));
    if (comparison.keysLeftOut() > 0) {
      say(
          Display.count(comparison.keysLeftOut(), "key")
              + " left out for every formula, since one has no usable fit there");
    }
  }

  private void print(List<Score> scores, String unit) throws IOException {
    OutputStream out = process().console().output();
    switch (options.output()) {
      case TEXT -> Rankings.text(scores, unit, out);
      case JSON -> Rankings.rows(scores, RowWriter.Syntax.JSON, out);
      case CSV -> Rankings.rows(scores, RowWriter.Syntax.CSV, out);
    }
  }
}
