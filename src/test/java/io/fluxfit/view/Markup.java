package io.fluxfit.view;

/** Reads a report as a program without a browser would. */
final class Markup {
  private Markup() {}

  /** The markup inside the section with this id; empty if there is none. */
  static String section(String html, String id) {
    int start = html.indexOf(" id=" + id + ">");
    return start < 0 ? "" : html.substring(start, html.indexOf("</section>", start));
  }

  /** The same as text, with a space in the place of each run of tags. */
  static String text(String html, String id) {
    return section(html, id)
        .replaceAll("(\\s*<[^>]*>)+", " ")
        .replace("&lt;", "<")
        .replace("&amp;", "&");
  }
}
