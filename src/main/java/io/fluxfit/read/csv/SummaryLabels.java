package io.fluxfit.read.csv;

import io.fluxfit.read.text.Utf8;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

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
      words(
          "blank blk control ctrl zero reference ref standard std qc baseline start initial boot end final sample unknown");

  private static final Pattern DECORATION = Pattern.compile("[(\\[].*|value|[\\s.:_%-]");
  private static final Pattern FURTHER_WORDS = Pattern.compile("[ _][\\p{L} _]*$");

  /** The first three letters, and the hash, of each word that such a label starts with. */
  private static final boolean[] STARTS = new boolean[1 << 15];

  private static final int[] HASHES;

  static {
    List<String> first = new ArrayList<>(words("grand standard std st"));
    for (Set<String> labels : List.of(TOTALS, STATISTICS, LIKELY)) first.addAll(labels);
    HASHES = new int[first.size()];
    for (int i = 0; i < HASHES.length; i++) {
      String word = first.get(i);
      STARTS[start(word.getBytes(StandardCharsets.US_ASCII), 0, word.length())] = true;
      HASHES[i] = word.hashCode();
    }
    Arrays.sort(HASHES);
  }

  private SummaryLabels() {}

  private static Set<String> words(String text) {
    return Set.of(text.split(" ", -1));
  }

  /** Up to three letters, in five bits each. */
  private static int start(byte[] bytes, int at, int to) {
    int first = bytes[at] & 31;
    if (at + 1 == to || !Utf8.isLetter(bytes[at + 1])) return first;
    int two = first << 5 | (bytes[at + 1] & 31);
    return at + 2 == to || !Utf8.isLetter(bytes[at + 2]) ? two : two << 5 | (bytes[at + 2] & 31);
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
    return numbered || (STARTS[start(bytes, at, to)] && startsWithWord(bytes, at, to));
  }

  private static boolean startsWithWord(byte[] bytes, int from, int to) {
    int at = from;
    int hash = 0;
    for (; at < to && Utf8.isLetter(bytes[at]); at++) hash = 31 * hash + (bytes[at] | 0x20);
    return (at == to || !Utf8.isDigit(bytes[at])) && Arrays.binarySearch(HASHES, hash) >= 0;
  }

  /** "Std. Dev. (n=12):" as stddev. */
  private static String plain(String label) {
    return DECORATION.matcher(label.toLowerCase(Locale.ROOT)).replaceAll("");
  }

  static boolean isTotal(String label) {
    return TOTALS.contains(plain(label));
  }

  static boolean isCertain(String label) {
    return isTotal(label) || STATISTICS.contains(plain(label));
  }

  /** As "East Total" and "Overall mean" do. */
  static boolean endsInCertain(String label) {
    int space = label.lastIndexOf(' ');
    return space > 0 && isCertain(label.substring(space + 1));
  }

  static boolean isLikely(String label) {
    String first = FURTHER_WORDS.matcher(label.toLowerCase(Locale.ROOT)).replaceFirst("");
    return isCertain(label) || isCertain(first) || LIKELY.contains(plain(label));
  }

  /** Whether a line with only this word announces statistics. */
  static boolean isHeading(String label) {
    return isCertain(label)
        || plain(label)
            .matches("summary(statistics)?|statistics|stats|min(imum)?|max(imum)?|count");
  }

  static boolean isSample(String label) {
    return SAMPLES.contains(plain(label).replaceAll("\\d", ""))
        || label.matches("(?i)[a-z&&[^mns]]|(sample|unknown|standard|control) \\w");
  }
}
