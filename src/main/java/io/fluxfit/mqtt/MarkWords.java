package io.fluxfit.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A store's mark as a version and a list of texts, URL-encoded and set apart by spaces. */
record MarkWords(int version, List<String> words) {
  /** Reads one whose version is at most {@code latest}. */
  static MarkWords parse(String mark, int latest) {
    List<String> all =
        Arrays.stream(mark.split(" ", -1)).map(word -> URLDecoder.decode(word, UTF_8)).toList();
    if (!all.get(0).matches("[1-" + latest + "]"))
      throw new IllegalArgumentException("the saved MQTT state is of an unknown version");
    return new MarkWords(Integer.parseInt(all.get(0)), all.subList(1, all.size()));
  }

  String text() {
    return Stream.concat(Stream.of(Integer.toString(version)), words.stream())
        .map(word -> URLEncoder.encode(word, UTF_8))
        .collect(Collectors.joining(" "));
  }
}
