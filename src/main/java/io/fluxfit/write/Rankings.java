package io.fluxfit.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fluxfit.fit.Score;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import java.util.Locale;

/** A comparison of formulas, for a person or as rows. */
public final class Rankings {
  private static final List<String> COLUMNS =
      List.of(
          "formula",
          "n",
          "rmse",
          "aicc",
          "holdout_n",
          "holdout_rmse",
          "holdout_bias",
          "holdout_coverage",
          "problem");

  private Rankings() {}

  public static void rows(List<Score> scores, RowWriter.Syntax syntax, OutputStream out)
      throws IOException {
    RowWriter writer = RowWriter.of(syntax, out, COLUMNS);
    for (Score score : scores) {
      writer.text(score.formula());
      writer.count(score.n());
      writer.number(score.rmse());
      writer.number(score.aicc());
      writer.count(score.holdoutN());
      writer.number(score.holdoutRmse());
      writer.number(score.holdoutBias());
      writer.number(score.holdoutCoverage());
      writer.text(score.problem());
      writer.endRow();
    }
    writer.flush();
  }

  /** {@code unit} is what the errors are errors of. */
  public static void text(List<Score> scores, String unit, OutputStream out) throws IOException {
    Writer text = new OutputStreamWriter(out, UTF_8);
    Score best = scores.get(0);
    if (best.problem() == null) {
      text.write(
          "Errors in %s, best first: %s fitted, %s held out\n\n"
              .formatted(
                  Display.printable(unit),
                  Display.count(best.n(), "row"),
                  Display.count(best.holdoutN())));
      table(scores).print(text, "  ");
    }
    for (Score score : scores) {
      if (score.problem() == null) continue;
      text.write(
          "\n" + Display.printable(score.formula() + " is not ranked: " + score.problem()) + "\n");
    }
    text.flush();
  }

  private static TextTable table(List<Score> scores) {
    TextTable table = new TextTable();
    table.right("held-out rmse").right("bias").right("coverage").right("fitted rmse").right("aicc");
    table.left("formula").endRow();
    for (Score score : scores) {
      if (score.problem() != null) continue;
      table
          .right(Display.number(score.holdoutRmse(), 4))
          .right(Display.number(score.holdoutBias(), 3));
      table.right(fixed("%.0f%%", 100 * score.holdoutCoverage()));
      table.right(Display.number(score.rmse(), 4)).right(fixed("%.1f", score.aicc()));
      table.left(score.formula()).endRow();
    }
    return table;
  }

  private static String fixed(String format, double value) {
    return Double.isFinite(value) ? String.format(Locale.ROOT, format, value) : "-";
  }
}
