package io.fluxfit.cli.commands;

import io.fluxfit.cli.wiring.ProcessContext;
import java.io.IOException;
import java.util.List;

/** A command whose options have been read. */
public interface Subcommand {
  /** Does the work and gives the exit status. */
  int run(ProcessContext process) throws IOException;

  /** The options that its help describes first; none if all of them fit one screen. */
  default List<String> commonOptions() {
    return List.of();
  }
}
