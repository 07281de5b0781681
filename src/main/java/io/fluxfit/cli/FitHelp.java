package io.fluxfit.cli;

import io.fluxfit.cli.options.HelpTopics;
import picocli.CommandLine.Help;

/** Lists the options of {@code fit}: the common ones in full, and the rest by topic. */
final class FitHelp {
  private FitHelp() {}

  static String options(Help help) {
    return new HelpTopics(
            "--key",
            "--params",
            "--window",
            "--half-life",
            "--loss",
            "--reach",
            "--output",
            "--emit",
            "--report",
            "--serve",
            "--state")
        .render(help);
  }
}
