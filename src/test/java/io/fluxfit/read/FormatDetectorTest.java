package io.fluxfit.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Formula;
import io.fluxfit.read.FormatDetector.Supply;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.Format;
import io.fluxfit.read.spi.ReadRequest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatDetectorTest {
  private static final ReadRequest REQUEST =
      ReadRequest.toFit(Formula.parse("y ~ x"), ReadOptions.defaults());

  private static String name(Dialect dialect) {
    return dialect == null ? "undecided" : dialect.getClass().getSimpleName();
  }

  /** A slash stands for a line end. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      Title/{"x":1                 | MORE   | JsonDialect
      {title}/x,y/1,2/             | MORE   | CsvDialect
      x,y/{"x":1,"y":2}/           | ENDED  | CsvDialect
      m x=1,y=2/                   | MORE   | LineProtocolFormat
      m x=1/x,y/1,2/               | MORE   | CsvDialect
      m a=1/m a=2/m a=3/           | MORE   | undecided
      m a=1/m a=2/m a=3/           | PAUSED | LineProtocolFormat
      m a=1/m a=2/m a=3/x,y/       | MORE   | CsvDialect
      m a=1/m a=2/m a=3/{"x":1}/   | ENDED  | LineProtocolFormat
      x,y/                         | PAUSED | undecided
      x,y/1,"2/                    | MORE   | undecided
      """)
  void aHeaderOutranksRowsAndDoubtWaitsForMore(String text, Supply supply, String expected) {
    byte[] bytes = text.replace('/', '\n').getBytes(UTF_8);
    assertThat(name(FormatDetector.detect(bytes, 0, bytes.length, supply, REQUEST, 1 << 20)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "{, json",
    "m a=1, line-protocol",
    "a=1 b=2, labelled",
    "1;2, none",
    "12:30:00, none"
  })
  void lessIsProofInAMessage(String text, String expected) {
    byte[] bytes = text.getBytes(UTF_8);
    assertThat(
            FormatDetector.formats(REQUEST).stream()
                .filter(format -> format.startsMessage(bytes, 0, bytes.length))
                .map(Format::name)
                .findFirst()
                .orElse("none"))
        .isEqualTo(expected);
  }
}
