package io.fluxfit.view;

import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;

/** Keys as a person searches and sorts them. */
final class KeyNames {
  private static final Pattern ACCENTS = Pattern.compile("\\p{M}+");
  private static final Pattern NUMBER = Pattern.compile("0*(\\d+)");

  /** Letters whose accent Unicode does not take apart, and the same without it. */
  private static final String STROKED = "ØŁĐĦŦ";

  private static final String PLAIN = "OLDHT";

  private KeyNames() {}

  /** Without case and accents. */
  static String folded(String text) {
    String apart = Normalizer.normalize(text, Normalizer.Form.NFKD);
    String folded = ACCENTS.matcher(apart).replaceAll("").toUpperCase(Locale.ROOT);
    for (int i = 0; i < STROKED.length(); i++)
      folded = folded.replace(STROKED.charAt(i), PLAIN.charAt(i));
    return folded;
  }

  /** A folded key as text that sorts 9 before 10: each number is led by its length. */
  static String sortable(String folded) {
    return NUMBER
        .matcher(folded)
        .replaceAll(number -> "0" + (char) ('a' + number.group(1).length()) + "$1");
  }
}
