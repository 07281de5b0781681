package io.fluxfit.read.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fluxfit.format.ReadOptions;
import io.fluxfit.testing.RowsAsText;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnvelopeTest {
  private static String json(String text) {
    return text.replace('\'', '"');
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      y ~ x                 | {'about':{'x':'T','y':'C'},'feeds':[{'x':'1','y':2.5},{'y':-4,'x':2}],'n':2}
      d.feeds.y ~ feeds.x   | {'d':{'feeds':[{'x':1,'y':2.5},{'x':2,'y':-4}]}}
      v.y ~ x               | {'rows':[{'x':1,'v':{'y':2.5}},{'x':2,'v':{'y':-4}}]}
      hourly.y ~ hourly.x   | {'units':{'x':'V'},'hourly':{'x':[1, 2],'y':[2.5, -4 ]}}
      y ~ x                 | {'hourly':{'x':['1','2'],'z':[7],'y':[2.5,-4e0]}}
      data.y ~ x            | {'x':[1,2],'data':{'y':[2.5,-4]}}
      y ~ x                 | {'x':{'0':1,'1':2},'y':{'0':2.5,'1':-4}}
      y ~ x                 | {'r':[{'columns':['y','x'],'index':[0,1],'values':[[2.5,1],[-4,2]]}]}
      y ~ x                 | {'series':[{'x':1,'p':[{'y':2.5}]},{'p':[]},{'p':[{'y':-4}],'x':2}]}
      y ~ x                 | {'d':[{'x':1,'y':2.5}]} {'x':[],'y':[]} {'x':2,'y':-4,'d':[{'y':9}]}
      """)
  void rowsAreFoundByTheFormulasNames(String formula, String text) {
    RowsAsText reading = RowsAsText.of(formula);
    assertThat(reading.everyWay(json(text))).containsExactly("1 2.5", "2 -4");
    assertThat(reading.message(json(text))).containsExactly("1 2.5", "2 -4");
  }

  @Test
  void rowsTakeTheirKeyFromTheEnvelopeAndKeepTheirLines() {
    String text =
        "{'data':[\n {'x':1,'y':null},\n {'x':2,'y':'E'}],\n'id':'p1'}\n{'x':1,'y':'F','id':'q'}";
    assertThat(new RowsAsText("y ~ x", ReadOptions.builder().key("id")).everyWay(json(text)))
        .containsExactly("[p1] 1 ?", "[p1] malformed line 3", "[q] malformed line 5");
  }

  @Test
  void anEnvelopeMayBeLongerThanARowAndHoldMoreThanABatch() {
    String envelope =
        json("{'data':[" + "{'x':1,'y':2,'note':'some words'},".repeat(140_000) + "]}\n");
    assertThat(RowsAsText.of(RowsAsText.LINE).file(envelope + envelope))
        .hasSize(280_000)
        .containsOnly("1 2");
    assertThatThrownBy(() -> RowsAsText.of("z ~ x").file(envelope))
        .hasMessageEndingWith("the columns are data.x, data.y, data.note");
  }

  @Test
  void whatCannotBePairedIsNotGuessed() {
    assertThat(RowsAsText.line().everyWay(json("{'x':[1],'y':[2,3]}")))
        .containsExactly("malformed line 1", "malformed line 1");
    assertThatThrownBy(
            () -> RowsAsText.line().file(json("{'a':[{'x':1,'y':2}],'b':{'x':[1],'y':[2]}}")))
        .hasMessageContaining("a.y or b.y");
  }
}
