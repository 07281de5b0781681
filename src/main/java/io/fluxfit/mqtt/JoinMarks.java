package io.fluxfit.mqtt;

import io.fluxfit.fit.Batch;
import io.fluxfit.read.MessageReader;
import java.util.List;
import java.util.Map;

/** The inputs that waited for a target in a store from before fits held them, as marks. */
final class JoinMarks {
  private static final String SOURCE = "mqtt-join:";

  /** Each input has a name, a text and a time; and from this version, a word for its use. */
  private static final int VERSION = 2;

  private JoinMarks() {}

  /** Appends each input as a part, and adds the marks that remove theirs. */
  static void convert(
      Map<String, String> marks,
      MessageReader reader,
      boolean keyed,
      Batch into,
      Map<String, String> changes) {
    marks.forEach(
        (source, mark) -> {
          if (!source.startsWith(SOURCE)) return;
          changes.put(source, "");
          MarkWords saved = MarkWords.parse(mark, VERSION);
          List<String> words = saved.words();
          boolean hasUse = saved.version() > 1;
          for (int i = 0; i < words.size(); i += hasUse ? 4 : 3) {
            String use = hasUse ? words.get(i + 3) : "";
            if (use.equals("SPENT")) continue;
            reader.setDefaultTime(Double.parseDouble(words.get(i + 2)));
            reader.setBehind(use.equals("ONCE"));
            String key = keyed ? source.substring(SOURCE.length()) : null;
            reader.append(Map.of(words.get(i), words.get(i + 1)), key, into);
          }
        });
  }
}
