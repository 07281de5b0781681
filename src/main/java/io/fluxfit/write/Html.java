package io.fluxfit.write;

import java.util.Map;

/** Builds markup. Only {@link #markup} and tags' names are taken as they are; the rest is text. */
public final class Html {
  private final StringBuilder html = new StringBuilder();

  /** Never for anything that a user wrote. */
  public Html markup(String markup) {
    html.append(markup);
    return this;
  }

  /** For between tags, and not for an attribute. */
  public Html text(String text) {
    return markup(Display.printable(text).replace("&", "&amp;").replace("<", "&lt;"));
  }

  /** The tag may be followed by attributes, as in {@code p class=note}. */
  public Html element(String tag, String text) {
    return markup("<" + tag + ">").text(text).markup("</" + tag.split(" ", 2)[0] + ">");
  }

  /** A list of terms, each with what there is to say of it. */
  public Html facts(Iterable<Map.Entry<String, String>> facts) {
    markup("<dl>");
    for (Map.Entry<String, String> fact : facts)
      element("dt", fact.getKey()).element("dd", fact.getValue());
    return markup("</dl>\n");
  }

  /** Opens a table, and its body after these headings. Rows and cells need no end tags. */
  Html table(Iterable<String> headings) {
    markup("<table><thead><tr>");
    for (String heading : headings) markup("<th scope=col>").text(heading);
    return markup("<tbody>");
  }

  Html cell(String text) {
    return markup("<td>").text(text);
  }

  @Override
  public String toString() {
    return html.toString();
  }
}
