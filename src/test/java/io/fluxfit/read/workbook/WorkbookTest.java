package io.fluxfit.read.workbook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fluxfit.format.ReadOptions;
import io.fluxfit.testing.RowsAsText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;

class WorkbookTest {
  private static void put(Worksheet sheet, int row, Object... cells) {
    for (int i = 0; i < cells.length; i++) {
      if (cells[i] instanceof String text) sheet.value(row, i + 1, text);
      if (cells[i] instanceof Number number) sheet.value(row, i + 1, number);
      if (cells[i] instanceof LocalDateTime time) sheet.value(row, i + 1, time);
    }
  }

  private static byte[] book() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Workbook book = new Workbook(bytes, "test", "1.0")) {
      put(book.newWorksheet("Notes"), 0, "Nothing here");
      Worksheet run = book.newWorksheet("Run 1");
      put(run, 0, "Bench run, \"first\"");
      put(run, 2, "at", "took", "x", "y");
      put(run, 3, LocalDateTime.of(1970, 1, 2, 0, 0, 30), 1.5, 1.234, 2, null, "a\nnote");
      put(run, 4, LocalDateTime.of(1970, 1, 3, 0, 0), 0.25, "bad", 3);
      put(run, 6, "Mean", null, 7, 7);
      run.range(3, 1, 4, 1).style().format("dd/mm/yyyy hh:mm").set();
      run.range(3, 2, 4, 2).style().format("[h]:mm:ss").set();
      run.range(3, 3, 4, 4).style().format("[Red]0.0\" days\"").set();
      Worksheet second = book.newWorksheet("Run 2");
      put(second, 0, "x", "y");
      put(second, 1, 5, 6);
    }
    return bytes.toByteArray();
  }

  @Test
  void theSheetWithTheColumnsIsReadFromAFileOrAPipe() throws IOException {
    assertThat(RowsAsText.line().file(book()))
        .containsExactly("1.234 2", "malformed line 5", "malformed line 7");
    assertThat(RowsAsText.line().pipe(book(), 3)).isEqualTo(RowsAsText.line().file(book()));
    assertThat(RowsAsText.line().notes(book())).anyMatch(note -> note.endsWith("`sheet`: Run 2"));
  }

  @Test
  void datesAndDurationsAreKnownByTheirFormats() throws IOException {
    assertThat(RowsAsText.of("y ~ took + elapsed").file(book()))
        .startsWith("129600 2 @86430", "21600 3 @172800");
  }

  @Test
  void aSheetCanBeNamed() throws IOException {
    byte[] book = book();
    assertThat(new RowsAsText("y ~ x", ReadOptions.builder().sheet("run 2")).file(book))
        .containsExactly("5 6");
    assertThatThrownBy(() -> new RowsAsText("y ~ x", ReadOptions.builder().sheet("3")).file(book))
        .hasMessageContaining("Notes, Run 1, Run 2");
  }

  private static byte[] zip(String name, int mebibytes) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.setLevel(Deflater.BEST_SPEED);
      zip.putNextEntry(new ZipEntry(name));
      byte[] block = new byte[1 << 20];
      for (int i = 0; i < mebibytes; i++) zip.write(block);
    }
    return bytes.toByteArray();
  }

  @Test
  void whatIsDamagedTooLargeOrNoWorkbookIsNamed() throws IOException {
    byte[] book = book();
    assertThatThrownBy(() -> RowsAsText.line().file(Arrays.copyOf(book, book.length / 2)))
        .hasMessageContaining("damaged");
    assertThatThrownBy(() -> RowsAsText.line().file(zip("xl/sharedStrings.xml", 129)))
        .hasMessageContaining("more than 128 MiB");
    assertThatThrownBy(() -> RowsAsText.line().file(zip("data.csv", 0)))
        .hasMessageContaining("zip archive");
    assertThatThrownBy(() -> RowsAsText.line().body(book, 99)).hasMessageContaining("workbook");
  }
}
