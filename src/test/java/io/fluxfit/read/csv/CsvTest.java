package io.fluxfit.read.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fluxfit.format.ReadOptions;
import io.fluxfit.testing.RowsAsText;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "x,y\n1,2.5\n2,-4.25\n",
        "x,y\n1,2.5\n2,-4.25",
        "x,y\r1,2.5\r2,-4.25\r",
        "\ufeffx,y\r\n1,2.5\r\n2,-4.25\r\n,\r\n",
        "x;y\n1;2,5\n2;-4,25\n",
        "sep=;\nx;y;;\n1;2,5;;\n2;-4,25;;\n;;;\n",
        "x\ty\n1\t2,5\n2\t-4,25\n",
        "x|y\n1|2.5\n2|-4.25\n",
        "  x     y\n  1   2.5\n  2 -4.25\n",
        "taken at              x     y\n2026-03-04 09:15:00   1   2.5\n2026-03-04 09:16:00   2  -4.25\n",
        "\"note\" \"x\" \"y\"\n\"a b\" 1 2.5\n\"c\" 2 -4.25\n",
        " X , Y \n1, 2.5\n   \n2 , -4.25 \n",
        "# x y\n1.0e+00 2.5e+00\n2.0e+00 -4.25e+00\n",
        "# y against x\n# made by hand\nx,y\n# first run\n1,2.5\n#note\n2,-4.25\n",
        "Calibration of y against x\nOperator: A, shift 2\n\nx,y\n1,2.5\n2,-4.25\n",
        "target,y\nrate,10\nx,y\n1,2.5\n2,-4.25\n",
        "\"TOA5\",\"CR1000\"\n\"x\",\"y\"\n\"s\",\"V\"\n\"\",\"Avg\"\n1,2.5\n2,-4.25\n",
        "Run 7\nx,y\ns,V\n1,2.5\nRun 7\nx,y\ns,V\n2,-4.25\n",
        "x,y\n1,2.5\n\ufeff\"X\",\"Y\"\n2,-4.25\n",
        "note,x,y\n\"a, \"\"b\"\"\",1,\"2.5\"\n\"two\nlines\",2,-4.25\n",
        "note,x,y\n5\" pipe,1,2.5\n\"6\" pipe, \"2\" ,-4.25\n",
        "\"long\nname\",x,y\na,1,2.5\nb,2,-4.25\n",
        "x,y\n1,\"2,5\"\n2,\"-4,25\"\n",
        "x,y\n1,2.5,\n2,-4.25,,\n",
        "```csv\nx,y\n1,2.5\n2,-4.25\n```\n",
        "x,y\n\uff11,+2.5\n2,\u22124.25\n",
        "x,y\n1,2.5\n2,(4.25)\n",
        "x,y\n1,2.5\n\0\0\0002,4.25-\n",
      })
  void aTableReadsTheSameHoweverItWasSaved(String text) {
    assertThat(RowsAsText.line().everyWay(text)).containsExactly("1 2.5", "2 -4.25");
    assertThat(RowsAsText.of(RowsAsText.LINE).file(text)).containsExactly("1 2.5", "2 -4.25");
  }

  @Test
  void badRowsAreNamedByLineAndMissingValuesAreKept() {
    assertThat(
            RowsAsText.line()
                .everyWay("x,y,n\n1,NA,\n\n2,E#R,\"a\nb\"\n3,4\n4,5,6,7\n,6,\n7,inf,\n"))
        .containsExactly(
            "1 ?",
            "malformed line 4",
            "malformed line 6",
            "malformed line 7",
            "? 6",
            "malformed line 9");
  }

  @Test
  void aDecimalCommaInACommaFileNeverShiftsColumns() {
    assertThat(RowsAsText.line().everyWay("x,y,note\n1,2,\n1,5,2,\n"))
        .containsExactly("1 2", "malformed line 3");
  }

  @Test
  void aStrayQuoteCostsOneRow() {
    assertThat(
            RowsAsText.line().everyWay("n,x,y\na,1,2\n\"b,2,3\nc,3,4\n\"d\",4,5\n\"e,5,6\nf,6,7\n"))
        .containsExactly("1 2", "malformed line 3", "3 4", "4 5", "malformed line 6", "6 7");
  }

  @Test
  void totalsAreNoReading() {
    assertThat(RowsAsText.line().everyWay("n,x,y\na,1,2\nTotal,1,2\n"))
        .containsExactly("1 2", "malformed line 3");
  }

  @Test
  void aHeaderInAnotherOrderIsRefused() {
    assertThatThrownBy(() -> RowsAsText.line().file("x,y\n1,2\ny,x\n2,1\n"))
        .hasMessageContaining("line 3: a second header");
  }

  @Test
  void thousandsAreToldFromDecimalsByTheirColumn() {
    RowsAsText reading = RowsAsText.line();
    assertThat(reading.file("x;y\n1.234;1,234\n2,5;2\n")).containsExactly("1234 1.234", "2.5 2");
    assertThat(reading.file("x,y\n\"1,234\",2.5\n")).containsExactly("1234 2.5");
    assertThat(reading.file("x;y\n1\u00a0234,5;1.234.567\n")).containsExactly("1234.5 1234567");
    assertThat(reading.file("ids,x,y\n\"1,5\",1.234,2\n")).containsExactly("1.234 2");
    assertThatThrownBy(() -> reading.file("x\ty\n1,234\t2\n")).hasMessageContaining("`decimal");
    assertThatThrownBy(() -> reading.file("x;y\n1.234;2,5\n")).hasMessageContaining("`decimal");
    ReadOptions.Builder commas = ReadOptions.builder().decimal(ReadOptions.Decimal.COMMA);
    assertThat(new RowsAsText(RowsAsText.LINE, commas).file("x\ty\n1,234\t2\n"))
        .containsExactly("1.234 2");
  }

  @Test
  void missingMarkersAreComparedAsNumbers() {
    ReadOptions.Builder options = ReadOptions.builder().missing(List.of("-200", "Err"));
    assertThat(new RowsAsText(RowsAsText.LINE, options).file("x;y\n1;-200,0\n-2e2;2,5\n3;ERR\n"))
        .containsExactly("1 ?", "? 2.5", "3 ?");
  }

  @Test
  void columnsNameATableWithoutAHeader() {
    ReadOptions.Builder options =
        ReadOptions.builder().params(List.of("a", "b")).columns(List.of("y", "x"));
    RowsAsText reading = new RowsAsText(RowsAsText.LINE, options);
    for (String text : List.of("2.5,1\n4,2\n", "2,5;1\n4;2\n", "ready\n2.5 1\n4 2\n"))
      assertThat(reading.everyWay(text)).containsExactly("1 2.5", "2 4");
    assertThat(reading.everyWay("5\n4,2\n")).containsExactly("malformed line 1", "2 4");
    assertThatThrownBy(() -> reading.file("1,2,3\n")).hasMessageContaining("names 2 columns");
    assertThatThrownBy(() -> RowsAsText.line().file("1,2\n3,4\n")).hasMessageContaining("`columns");
  }

  @Test
  void aSingleColumnIsATable() {
    RowsAsText reading = RowsAsText.of("y = a*row + b");
    assertThat(reading.file("y\n1.5\n2\nNA\n")).containsExactly("1.5", "2", "?");
    assertThat(reading.file("y\n1,5\n2\n")).containsExactly("1.5", "2");
  }

  @Test
  void theDotTakesOnlyColumnsOfNumbers() {
    String text = ",at,site,u,empty,id,y,v\n0,2026-03-04,roof,1,,7,3,2\n";
    assertThat(new RowsAsText("y ~ .", ReadOptions.builder().key("ID")).file(text))
        .containsExactly("[7] 1 2 3");
  }

  @Test
  void accentsInAnotherEncodingMatterOnlyInKeys() {
    byte[] bytes = "Stra\u00dfe,k,x,y\nK\u00fcche,a,1,2\nBad,\u00e4,2,3\n".getBytes(ISO_8859_1);
    assertThat(RowsAsText.line().file(bytes)).containsExactly("1 2", "2 3");
    assertThat(new RowsAsText(RowsAsText.LINE, ReadOptions.builder().key("k")).file(bytes))
        .containsExactly("[a] 1 2", "[null] malformed line 3");
  }

  @Test
  void refusalsNameTheCause() {
    RowsAsText reading = RowsAsText.of("flow = a*rpm + b");
    assertThatThrownBy(() -> reading.file("Pump test 4\nrpm,flw\nHz,l\n1,2\n"))
        .hasMessageContaining("nearest column to 'flow' is 'flw'");
    assertThatThrownBy(() -> reading.file("rmp;flow\n1;2\n")).hasMessageContaining("'rmp'");
    assertThatThrownBy(() -> reading.file("")).hasMessageContaining("no header and no rows");
    assertThat(reading.file("rpm,flow\n")).isEmpty();
  }
}
