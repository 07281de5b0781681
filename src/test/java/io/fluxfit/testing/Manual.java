package io.fluxfit.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Takes examples out of the documentation. */
public final class Manual {
  /** A block of shell commands, and the block of text that follows it at once, or null. */
  public record Example(String commands, String output) {}

  private Manual() {}

  public static List<Example> examples(String page) throws IOException {
    return Pattern.compile("(?ms)^```sh\n(.*?)^```\\s*(?:^```text\n(.*?)^```)?")
        .matcher(Files.readString(Path.of(page)))
        .results()
        .map(block -> new Example(block.group(1), block.group(2)))
        .toList();
  }

  /** The text of a page's fenced blocks in this language. */
  public static List<String> blocks(String page, String language) throws IOException {
    return Pattern.compile("(?ms)^```" + language + "\n(.*?)^```")
        .matcher(Files.readString(Path.of(page)))
        .results()
        .map(block -> block.group(1))
        .toList();
  }
}
