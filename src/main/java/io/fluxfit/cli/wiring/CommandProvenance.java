package io.fluxfit.cli.wiring;

import io.fluxfit.cli.console.Version;
import io.fluxfit.cli.options.JobOptions;
import io.fluxfit.view.Report.Provenance;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** What a report says of the command that made it. The report is sent on, so it gets no secret. */
final class CommandProvenance {
  /** Options that say where results go or how a server is reached, and leave the fit as it is. */
  private static final Pattern NOT_OF_THE_FIT =
      Pattern.compile(
          "--(report|output|quiet|publish|serve|allow-anonymous|metrics-.*|kafka-config"
              + "|mqtt-(?!topic).*)");

  private CommandProvenance() {}

  static Provenance of(JobOptions job, ParseResult parsed) {
    List<String> options = new ArrayList<>();
    for (OptionSpec option : parsed.matchedOptionsSet()) {
      String name = option.longestName();
      if (NOT_OF_THE_FIT.matcher(name).matches()) continue;
      if (option.typeInfo().isBoolean()) {
        if (Boolean.TRUE.equals(option.getValue())) options.add(name);
      } else {
        for (String value : option.originalStringValues()) options.add(name + " " + quoted(value));
      }
    }
    List<String> sources = job.sources().stream().map(CommandProvenance::source).toList();
    return new Provenance(String.join(", ", sources), options, Version.text());
  }

  /** A URL loses its user, its password and its query. */
  static String source(String source) {
    if (JobOptions.isFile(source)) return source;
    if (JobOptions.isUrl(source))
      return source.replaceFirst("://[^/]*@", "://").replaceFirst("(?s)\\?.*", "");
    return source.equals(JobOptions.STANDARD_INPUT) ? "standard input" : "rows posted over HTTP";
  }

  /** As a shell takes it. */
  private static String quoted(String value) {
    return value.matches("[\\w.,:=/+@%-]+") ? value : "'" + value.replace("'", "'\\''") + "'";
  }
}
