package io.fluxfit.view;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import io.fluxfit.testing.Fluxfit;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Writes reports, each once for both browsers. */
final class Reports {
  private Reports() {}

  /** Opens the report of a command that reads these rows from standard input. */
  static Page open(Page page, Path folder, String rows, String... command) {
    List<String> args = new ArrayList<>(List.of(command));
    UUID name = UUID.nameUUIDFromBytes((args + rows).getBytes(StandardCharsets.UTF_8));
    Path file = folder.resolve(name + ".html");
    if (!Files.exists(file)) {
      args.addAll(List.of("--report", file.toString()));
      Fluxfit.Outcome outcome = Fluxfit.pipe(rows, args.toArray(new String[0]));
      assertThat(outcome.status()).as(outcome.err()).isLessThan(2);
    }
    page.navigate(file.toUri().toString());
    assertThat(page.locator("#main")).isVisible();
    return page;
  }
}
