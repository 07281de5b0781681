package io.fluxfit.read.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fluxfit.format.ReadOptions;
import io.fluxfit.testing.RowsAsText;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the templates, a slash is a line end, and the line in braces stands for all the rows. */
class TableShapeTest {
  private static final int FEW = 12;
  private static final int MANY = 40_000;

  private static String table(String template, int rows) {
    String[] parts = template.replace('/', '\n').replace('\'', '"').split("[{}]", -1);
    return parts[0]
        + IntStream.range(0, rows)
            .mapToObj(
                i -> parts[1].replace("I", "" + i).replace("X", i + ".5").replace("Y", "" + i % 7))
            .collect(Collectors.joining("\n", "", "\n"))
        + parts[2];
  }

  private static List<String> readings(int rows) {
    return IntStream.range(0, rows).mapToObj(i -> i + ".5 " + i % 7).toList();
  }

  private static List<String> learned(List<String> rows) {
    return rows.stream().filter(row -> !row.startsWith("malformed")).toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s,x,y/{SI,X,Y}Mean,6,14/StdDev,3,7/Uncertainty,1,1/Count,12,12/",
        "s,x,y/{SI,X,Y}/'Min',0,0/'Max',9,9",
        "s,x,y/{I,X,Y}/Keskiarvo,6,14/R2,1,1/",
        "s,x,y/{roof,X,Y}count,1,1/mean,2,2/std,1,1/min,0,0/25%,1,1/max,3,3/",
        ",s,x,y/{,SI,X,Y},Average:,6,14/,Std. Dev. (n=12),3,7/",
        "s,x,y/{SI,X,Y}/stat,x,y/Mean,6,14/",
        "s,x,y/{SI,X,Y}/Unknowns/s,dilution,od/U1,10,0.4/U2,100,0.2/",
        "x,y/{X,Y}/conc,od/mg,AU/1,2/3,4/",
        "x,y/{X,Y}a,b,c/1,2,3/4,5,6/",
        "Channels,x,y/Range,10,20/Offset,0,0//t,x,y/{I,X,Y}",
        "x,0.5,y,2/gain,1,bias,3/t,x,y,n/{I,X,Y,1}",
        "t,x,y/Probe,10,10/Scale,2,5/{I,X,Y}",
        "x,y,Start,Increment,/Volt,Volt,-6e-02,1e-04/{X,Y,}",
        "x,y,/{X,Y,}6,14,Mean/1,2,SD",
        "x,y/{X,Y}Average/6,14/StdDev,/1,2/",
        "s,x,y/{SI,X,Y}/Summary/Number of samples,12,12/",
        "s,x,y/{SI,X,Y}/Number of samples,12,12/",
        "t,x,y/{I,X,Y}/[Settings]/CH1,5,10/CH2,5,10/",
        "t,x,y/{+I,+X,Y}Mean,+1,+2/",
        "Axes: x y/Rate 10 20//x;y/{X;Y}",
        "channel,x,y/1,2,2//t,x,y/{I,X,Y}",
        "t,x,y,Comment/{I,X,Y}",
        "'x','y'/{'I',X,Y}",
        "x\ty/{I\tX\tY}",
        "     x  y/{I  X  Y}",
        "'x' 'y'/{'car I' X Y}",
        "'x' 'y'/{'I' X Y}",
        "12:01:09.998 -> x,y/{12:01:10.123 -> X,Y}",
      })
  void onlyTheReadingsAreLearned(String template) {
    for (int rows : new int[] {FEW, MANY}) {
      assertThat(learned(RowsAsText.line().file(table(template, rows)))).isEqualTo(readings(rows));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Logger/Samples,12,12/Serial,480213,480214/X0,0,0//{I,X,Y}",
        "Samples,12,12/{I,X,Y}",
        "Range 10 20/{I,X,Y}",
        "1000,0.5,3/[Data]/{I,X,Y}",
        "Scope 7/1000,0.5,3//{I,X,Y}Mean,1,1/",
        "Gain,1,2/Offset,3,4//{roof,X,Y}",
        "Gain,1,2/time,volts,amps/{I,X,Y}",
        "{I,X,Y/}"
      })
  void settingsAboveNamedColumnsArePassedOver(String template) {
    RowsAsText reading =
        new RowsAsText("y ~ x", ReadOptions.builder().columns(List.of("t", "x", "y")));
    for (int rows : new int[] {FEW, 3000}) {
      byte[] bytes = table(template, rows).getBytes(UTF_8);
      assertThat(learned(reading.file(bytes))).isEqualTo(readings(rows));
      assertThat(learned(reading.body(bytes, 1 << 12))).isEqualTo(readings(rows));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      s,x,y/Blank,0,0/{I,X,Y}Control,0,0/        | 14
      s,x,y/{I,X,Y}spare,0,0/13,1,1/             | 14
      x,y,mode/{X,Y,average}                     | 12
      s,x,y/{E,X,Y}N,0,0/                        | 13
      s,x,y/min,0,0/{mean,X,Y}max,0,0/           | 14
      x,y/{X,Y}ERR,ERR/open,short/1,1/           | 13
      x,y/{X,Y}/Sensor lost, trying again/1,1/   | 13
      x y/{X Y}sensor warming/1 1/               | 13
      x,y/{X,Y}/a,b/7,7/8,8//x,y/1,1/            | 13
      t,x,y/{I,X,Y}/WARN,Low battery,3V3/1,1,1/  | 13
      x,y/{X,Y}/Under,Over/1,1/                  | 13
      x y/{X Y}/Logger restarted/1 1/            | 13
      x,y/{X,Y}#DIV0!,#VALUE!/1,1/               | 13
      t,x,y/{I,X,Y}key,user/1,off/2,on/1,1,1/    | 13
      s,x,y/initial,0,0/{I,X,Y}A,0,0/B,1,1/      | 15
      s,x,y/{Free,X,Y/Total,X,9}                 | 24
      s,x,y/{Good,X,Y/Average,I,50}              | 24
      x,y/{1,2}/1,2/                             | 13
      t,x,y/{I,X,Y}/12,6,2.58/                   | 13
      x  y/{I  Y V}                              | 12
      x,y/{X,Y}/6,4/                             | 13
      x,y,ok/{X,Y,yes}1,1/                       | 12
      """)
  void oddRowsAndChatterDoNotEndTheTable(String template, int count) {
    assertThat(learned(RowsAsText.line().file(table(template, FEW)))).hasSize(count);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s,x,y/{SI,X,Y}%s",
        ",x,y/{,X,Y}%s",
        "s,x,y/{I,X,Y},,/%s,1,1/",
        "s,x,y/{East,X,Y}East Total%s",
        "s,x,y/{SI,X,Y}Overall sum%s"
      })
  void sumsGiveAwayRowsThatLabelsDoNot(String template) {
    for (int rows : new int[] {FEW, 900}) {
      String sums = "," + rows * rows / 2 + "," + IntStream.range(0, rows).map(i -> i % 7).sum();
      assertThat(learned(RowsAsText.line().file(table(template.formatted(sums + "/"), rows))))
          .isEqualTo(readings(rows));
    }
  }

  @Test
  void aMeanIsKnownAfterAGapAndUnderEachGroup() {
    assertThat(learned(RowsAsText.line().file(table("x;y/{X;Y};/6;2,58/", FEW))))
        .isEqualTo(readings(FEW));
    assertThat(RowsAsText.line().file("s,x,y\na,1,2\na,2,4\nMean,1.5,3\nb,5,6\nb,7,8\nMean,6,7\n"))
        .containsExactly("1 2", "2 4", "malformed line 4", "5 6", "7 8", "malformed line 7");
  }

  @Test
  void rowsAboveEarlyChatterAreNoSettings() {
    RowsAsText reading = new RowsAsText("y ~ x", ReadOptions.builder().columns(List.of("x", "y")));
    assertThat(learned(reading.file(table("-1.5,2/-0.5,1/Sensor timeout/{X,Y}", FEW))))
        .hasSize(FEW + 2);
  }

  @Test
  void aSecondTableAsWideStopsAPipe() {
    byte[] bytes = table("x,y/{X,Y}conc (mM),od/1,2/", FEW).getBytes(UTF_8);
    assertThatThrownBy(() -> RowsAsText.line().pipe(bytes, 7))
        .hasMessageContainingAll("line 14", "another table");
  }

  @Test
  void anArrayOfArraysIsNamed() {
    assertThatThrownBy(() -> RowsAsText.line().file("[\n [\"x\", \"y\"],\n [1, 2]]"))
        .hasMessageContainingAll("array of arrays", "@csv");
  }

  @Test
  void statisticsAreKnownHoweverTheyArrive() {
    assertThat(RowsAsText.line().everyWay("s,x,y\nS1,1,2\nMin,1,2\nMean,1,2\nN,1,1\nS2,3,4\n"))
        .containsExactly("1 2", "malformed line 3", "malformed line 4", "malformed line 5", "3 4");
  }

  @Test
  void anotherTableStopsWhatCannotBeReadAgainAndSoDoesADoubt() {
    byte[] bytes = table("x,y/{X,Y}/conc,od/1,2/", FEW).getBytes(UTF_8);
    for (int step : new int[] {1, 999}) {
      assertThatThrownBy(() -> RowsAsText.line().pipe(bytes, step))
          .hasMessageContaining("line 15: a second header");
    }
    assertThatThrownBy(() -> RowsAsText.line().file(table("x,y/{X,Y}conc,od/1,2/", FEW)))
        .hasMessageContainingAll("line 14", "another table", "'# '");
    assertThatThrownBy(() -> RowsAsText.line().file(table("t,x,y/{I,X,Y}gain,x,y/1,2,3/", FEW)))
        .hasMessageContaining("a second header");
  }

  @Test
  void aFieldTooManyIsNotTakenForARowName() {
    assertThat(learned(RowsAsText.line().file(table("x,y/{I,Y,5}", FEW)))).isEmpty();
    assertThat(learned(RowsAsText.line().file(table("n;x;y/{I;X;Y;5}", FEW)))).isEmpty();
    assertThat(RowsAsText.line().notes(table("x;y/{I;X;Y}", FEW)))
        .singleElement()
        .asString()
        .contains("one name short");
  }

  @Test
  void theLinesOfTheTableAreNamedIfOthersArePassedOver() {
    assertThat(RowsAsText.line().notes(table("Run 7//s,x,y/{SI,X,Y}Mean,1,1/SD,1,1/", FEW)))
        .containsExactly(
            "lines 4 to 15 were read as the table, and 3 other lines were passed over");
    assertThat(RowsAsText.line().notes(table("# by hand/x,y/s,V/{X,Y}", FEW))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Run,7/Operator,Ann/t,volts,amps/s,V,A/{I,X,Y} | the columns are t, volts, amps (on line 3)
      Title/{I;X;Y}                                 | no header above line 2
      id,state,at/{y,X,2026-03-14}                  | a value in the column id
      x,y (V)/{X,Y}                                 | nearest column to 'y' is 'y (V)'
      """)
  void aFailedSearchShowsTheLikelyHeader(String template, String message) {
    assertThatThrownBy(() -> RowsAsText.of("y ~ elapsed").file(table(template, FEW)))
        .hasMessageContaining(message);
  }

  @Test
  void aFarColumnIsNotSuggested() {
    assertThatThrownBy(() -> RowsAsText.of("flow ~ x").file("x,pressure\n1,2\n"))
        .hasMessage("there is no column 'flow'; the columns are x, pressure");
  }

  @Test
  void oneNumberDoesNotMakeNamedSamplesAFooter() {
    assertThat(RowsAsText.line().file("s,x,y\n0,0,0\nlow,1,1\nhigh,2,2\n"))
        .containsExactly("0 0", "1 1", "2 2");
  }

  @Test
  void namesThatSuitOnlyTheSettingsAreRefused() {
    ReadOptions.Builder options = ReadOptions.builder().columns(List.of("t", "x", "y", "note"));
    assertThatThrownBy(() -> new RowsAsText("y ~ x", options).file(table("Rate,1,1,/{I,X,Y}", FEW)))
        .hasMessageContaining("most rows have 3 fields");
  }
}
