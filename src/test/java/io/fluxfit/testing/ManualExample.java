package io.fluxfit.testing;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One Java block of the manual. A block that is no whole program is the body of a method, where the
 * API is imported and the fields of {@link ManualContext} are in scope.
 */
public record ManualExample(String page, int number, String text) {
  private static final Pattern PROGRAM = Pattern.compile("(?m)^public class (\\w+)");
  private static final Pattern SERVER = Pattern.compile("\"(\\w+)://");
  private static final String IMPORTS =
      Stream.concat(
              Stream.of(
                  "com.fasterxml.jackson.databind",
                  "java.nio.file",
                  "java.time",
                  "java.util",
                  "java.util.concurrent",
                  "java.util.function",
                  "reactor.core.publisher",
                  "reactor.core.scheduler",
                  "reactor.util.retry"),
              Api.packages().stream())
          .map(name -> "import " + name + ".*; ")
          .collect(joining());

  /** The README and the pages under docs. */
  public static List<String> pages() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("docs"))) {
      Stream<String> pages =
          files.map(Path::toString).filter(name -> name.endsWith(".md")).sorted();
      return Stream.concat(Stream.of("README.md"), pages).toList();
    }
  }

  /** Those of the README and of every page. */
  public static List<ManualExample> all() throws IOException {
    List<ManualExample> examples = new ArrayList<>();
    for (String page : pages()) {
      int number = 0;
      for (String text : Manual.blocks(page, "java"))
        examples.add(new ManualExample(page, ++number, text));
    }
    return examples;
  }

  /** Those that have this {@link #need}. */
  public static List<ManualExample> needing(String need) throws IOException {
    return all().stream().filter(example -> example.need().equals(need)).toList();
  }

  /** The scheme of the server that it talks to, or "spring", or "" if it stands alone. */
  public String need() {
    if (text.contains("org.springframework")) return "spring";
    Matcher server = SERVER.matcher(text);
    return server.find() ? server.group(1) : "";
  }

  /** The same, aimed at a test's server on this host and port. */
  public ManualExample aimedAt(String address) {
    return new ManualExample(page, number, text.replaceAll("(\"\\w+://)[^/\"]+", "$1" + address));
  }

  /** Compiles them in a folder, and gives the command that runs them there in turn. */
  public static ProcessBuilder command(Path folder, List<ManualExample> examples)
      throws IOException {
    Path classes = Files.createDirectories(folder.resolve("classes"));
    String path = System.getProperty("java.class.path") + File.pathSeparator + classes;
    List<Path> sources = new ArrayList<>();
    ProcessBuilder java = Jdk.java(path, ManualContext.class.getName());
    for (ManualExample example : examples) {
      sources.add(
          Files.writeString(classes.resolve(example.className() + ".java"), example.source()));
      java.command().add(example.className());
    }
    Jdk.compile(path, sources);
    return java.directory(Files.createDirectories(folder.resolve("work")).toFile());
  }

  public String className() {
    Matcher program = PROGRAM.matcher(text);
    return program.find() ? program.group(1) : page.replaceAll("\\W", "_") + "_" + number;
  }

  private String source() {
    if (PROGRAM.matcher(text).find()) return text;
    return "%s public class %s extends %s { public static void main(String[] args) throws Exception { %s\n} }"
        .formatted(IMPORTS, className(), ManualContext.class.getName(), text);
  }
}
