package io.fluxfit.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The page's markup and scripts. It places nothing that a user wrote in the markup. */
public final class Page {
  /** A document, with the Content-Security-Policy to send beside it. */
  public record HtmlDocument(String html, String policy) {}

  private static final String MAIN = "main.js";
  private static final Pattern NEIGHBOUR = Pattern.compile("(from ?|import\\()\"\\./([\\w.-]+)\"");
  private static final Pattern SLOT = Pattern.compile("\\{\\{(\\w+)}}");

  /** The files behind the libraries' bare names. */
  private static final Map<String, String> BARE =
      Map.of("three", "three.module.min.js", "uplot", "uPlot.esm.js");

  private static final Map<String, String> SCRIPTS = scripts();
  private static final String MARKUP = read("page.html");
  private static final String STYLE =
      webjar("uplot", "dist/uPlot.min.css")
          + read("page.css")
          + read("fleet.css")
          + read("report.css");

  private Page() {}

  /** The live page, which loads its scripts and pictures from {@code page/} beside it. */
  public static HtmlDocument live() {
    String nonce = UUID.randomUUID().toString();
    String policy = policy(nonce) + "; connect-src 'self'";
    return new HtmlDocument(
        String.join("", html(nonce, policy, name -> "./page/" + name, "null")),
        policy + "; frame-ancestors 'self'");
  }

  /** One of the live page's scripts, or null. */
  public static @Nullable String script(String name) {
    return SCRIPTS.get(name);
  }

  /**
   * The page with its scripts and this JSON inside it, in three parts. A report's own markup goes
   * between them, above and below the pictures.
   */
  static List<String> withData(String json) {
    // Derived from the data, which therefore cannot contain it, and the same on every run.
    String nonce = UUID.nameUUIDFromBytes(json.getBytes(UTF_8)).toString();
    return html(nonce, policy(nonce), Page::embedded, json.replace("<", "\\u003c"));
  }

  /** A script at a data URL has no neighbours, so it finds them through the import map. */
  private static String embedded(String name) {
    String script = NEIGHBOUR.matcher(SCRIPTS.getOrDefault(name, "")).replaceAll("$1\"$2\"");
    return "data:text/javascript;base64,"
        + Base64.getEncoder().encodeToString(script.getBytes(UTF_8));
  }

  private static String policy(String nonce) {
    return "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:;"
        + " require-trusted-types-for 'script';"
        + " script-src 'nonce-%1$s'; style-src 'nonce-%1$s'".formatted(nonce);
  }

  private static List<String> html(
      String nonce, String policy, UnaryOperator<String> address, String data) {
    ObjectNode map = JsonNodes.object();
    ObjectNode imports = map.putObject("imports");
    for (String name : SCRIPTS.keySet()) {
      String specifier =
          BARE.keySet().stream().filter(bare -> name.equals(BARE.get(bare))).findAny().orElse(name);
      imports.put(specifier, address.apply(name));
    }
    Map<String, String> slots =
        Map.of(
            "nonce", nonce,
            "policy", policy,
            "style", STYLE,
            "imports", map.toString(),
            "data", data);
    return Stream.of(MARKUP.split("<!-- report -->"))
        .map(
            part ->
                SLOT.matcher(part)
                    .replaceAll(
                        slot -> Matcher.quoteReplacement(slots.getOrDefault(slot.group(1), ""))))
        .toList();
  }

  private static Map<String, String> scripts() {
    Map<String, String> scripts = new LinkedHashMap<>();
    gather(MAIN, scripts);
    for (String name : List.of("three.module.min.js", "three.core.min.js"))
      scripts.put(name, licence("three") + webjar("three", "build/" + name));
    scripts.put("uPlot.esm.js", licence("uplot") + webjar("uplot", "dist/uPlot.esm.js"));
    return scripts;
  }

  /** Adds a module and all that it imports. */
  private static void gather(String name, Map<String, String> scripts) {
    if (scripts.containsKey(name)) return;
    String script = read(name);
    scripts.put(name, script);
    NEIGHBOUR.matcher(script).results().forEach(found -> gather(found.group(2), scripts));
  }

  private static String licence(String library) {
    return "/*\n" + webjar(library, "LICENSE") + "*/\n";
  }

  private static String webjar(String library, String file) {
    Properties about = new Properties();
    try {
      about.load(
          new StringReader(read("/META-INF/maven/org.webjars.npm/" + library + "/pom.properties")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String version = about.getProperty("version");
    return read("/META-INF/resources/webjars/" + library + "/" + version + "/" + file);
  }

  private static String read(String resource) {
    try (InputStream bytes = Page.class.getResourceAsStream(resource)) {
      if (bytes == null) throw new IllegalStateException(resource + " is not on the class path");
      return new String(bytes.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
