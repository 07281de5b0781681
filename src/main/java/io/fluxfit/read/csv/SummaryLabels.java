package io.fluxfit.read.csv;

import io.fluxfit.read.text.Utf8;
import java.util.BitSet;
import java.util.Locale;
import java.util.Set;

/** The words by which a row says that it sums up other rows. */
final class SummaryLabels {
  private static final Set<String> TOTALS = words("total totals subtotal grandtotal sum");

  /** No sample is called so. */
  private static final Set<String> STATISTICS =
      words(
          "mean average avg median stddev stdev stdv standarddeviation stddeviation stderr stderror"
              + " standarderror variance mittelwert summe moyenne promedio gemiddelde");

  /** These may also be names, directions or states. */
  private static final Set<String> LIKELY =
      words("min max minimum maximum count n sd se sem cv rsd range rms slope intercept");

  /** These stand among numbered samples, and are readings too. */
  private static final Set<String> SAMPLES =
      words("blank blk control ctrl zero reference ref standard std qc baseline");

  private static final int HASH_BITS = 14;
  private static final BitSet FIRST_WORDS = new BitSet(1 << HASH_BITS);

  static {
    for (Set<String> words : Set.of(TOTALS, STATISTICS, LIKELY, words("grand standard std st"))) {
      for (String word : words) FIRST_WORDS.set(bit(word.hashCode()));
    }
  }

  private SummaryLabels() {}

  private static Set<String> words(String text) {
    return Set.of(text.split(" ", -1));
  }

  private static int bit(int hash) {
    return (hash * 0x9E3779B1) >>> (Integer.SIZE - HASH_BITS);
  }

  /**
   * A quick test that passes every row which may be a summary, and few others.
   *
   * @param numbered whether the table's rows start with numbers, so that any word stands out
   */
  static boolean mayStart(byte[] bytes, int at, int to, byte separator, boolean numbered) {
    while (at < to && (bytes[at] == separator || bytes[at] == '"' || bytes[at] == ' ')) at++;
    if (at < to && bytes[at] == '%') at++;
    if (at == to || !(Utf8.isLetter(bytes[at]) || bytes[at] < 0)) return false;
    if (numbered) return true;
    int hash = 0;
    for (; at < to && Utf8.isLetter(bytes[at]); at++) hash = 31 * hash + (bytes[at] | 0x20);
    return (at == to || !Utf8.isDigit(bytes[at])) && FIRST_WORDS.get(bit(hash));
  }

  /** "Std. Dev. (n=12):" as stddev. */
  private static String plain(String label) {
    return label.toLowerCase(Locale.ROOT).replaceAll("[(\\[].*|value|[\\s.:_%-]", "");
  }

  static boolean isTotal(String label) {
    return TOTALS.contains(plain(label));
  }

  static boolean isCertain(String label) {
    return isTotal(label) || STATISTICS.contains(plain(label));
  }

  static boolean isLikely(String label) {
    String first = label.toLowerCase(Locale.ROOT).replaceFirst("[ _][\\p{L} _]*$", "");
    return isCertain(label) || isCertain(first) || LIKELY.contains(plain(label));
  }

  /** Whether a line with only this word announces statistics. */
  static boolean isHeading(String label) {
    return isCertain(label)
        || plain(label)
            .matches("summary(statistics)?|statistics|stats|min(imum)?|max(imum)?|count");
  }

  static boolean isSample(String label) {
    return SAMPLES.contains(plain(label).replaceAll("\\d", ""));
  }
}
