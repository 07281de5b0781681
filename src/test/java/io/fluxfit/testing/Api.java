package io.fluxfit.testing;

import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.List;

/** What the library exports. */
public final class Api {
  private Api() {}

  public static List<String> packages() {
    ModuleDescriptor module =
        ModuleFinder.of(Path.of("target/classes")).find("io.fluxfit").orElseThrow().descriptor();
    return module.exports().stream().map(ModuleDescriptor.Exports::source).sorted().toList();
  }
}
