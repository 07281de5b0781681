package io.fluxfit.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fluxfit.fit.Batch;
import io.fluxfit.format.BodyDecoder;
import io.fluxfit.format.InputException;
import io.fluxfit.format.MessageDecoder;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Formula;
import io.fluxfit.formula.Model;
import io.fluxfit.formula.syntax.Condition;
import io.fluxfit.formula.syntax.FormulaException;
import io.fluxfit.read.cell.CellParser;
import io.fluxfit.read.cell.ColumnConventions;
import io.fluxfit.read.cell.RowCells;
import io.fluxfit.read.source.ByteSource;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.testing.RowsAsText;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * The target for Jazzer: whatever the bytes, a parser either reads them or refuses them with a
 * message for the user. The first byte chooses the parser. docs/input.md has the command.
 */
public final class Fuzz {
  private static final Model MODEL = Formula.parse("y ~ x").bindWithoutHeader(List.of());
  private static final List<ReadOptions> OPTIONS =
      List.of(
          ReadOptions.defaults(),
          ReadOptions.builder().key("k").time("t").missing(List.of("-1")).build(),
          ReadOptions.builder()
              .columns(List.of("x", "y", "t"))
              .time("t,x")
              .where("t != 'a'")
              .build(),
          ReadOptions.builder()
              .zone(ZoneId.of("Europe/Rome"))
              .time("t")
              .sigma("x/2")
              .encoding(Charset.forName("windows-1252"))
              .build(),
          ReadOptions.builder().time("t,x,y").timeFormat("mm:ss").format("labelled").build());

  /** Good input for each parser, from which damage starts. */
  static final List<String> SAMPLES =
      List.of(
          "k,t,x,y\na,2026-03-04T09:15:00Z,1.5,\"2\"\nTotal,,1e3,-2\r\n",
          "# run\nt;x;y;k\n14/03/2026 9:15 PM;1.234,5;(2);b\n",
          "  x   y  k  t\n 1  2  \"a b\"  1772615700\n",
          "[{\"x\":1,\"y\":\"2\",\"t\":1772615700,\"k\":{\"a\":[NaN,null,\"\\u00e9\"]}},\n",
          "m,k=a\\ b x=1i,y=\"a\",t=t 1772615700000\n",
          "y = a*exp(-k*x)^2 + min(`a b`,c)/pi",
          "log(y) ~ . + x^2",
          "not (x+1 >= 2 and y == 'a') or 0<x<3",
          "%d/%m/%Y %H:%M",
          "dd MMM yyyy['T'HH]",
          "Sat, 14 Mar 2026 21:15:00.5 GMT+01:00",
          "\u22121 234,5",
          "boot\n12:01:10.123 -> x=1.5 V, y = 2,5 k:a\n[12:01:11] x (V): 2\ty:3\n",
          "{\"k\":\"a\",\"d\":[{\"x\":1,\"y\":2,\"t\":\"2026-10-25 02:30\"},{\"y\":null}]}\n",
          "{\"h\":{\"x\":[1,2],\"y\":{\"0\":1,\"1\":\"2\"},\"t\":[4294967000,5]}}",
          "{\"columns\":[\"x\",\"y\",\"t\"],\"data\":[[1,2,3],[4,5,6]]}",
          "Set,x,y\nGain,1,2\n\nt,x,y,n\n0:00:01,950 mV,1\n0:00:02,1.2 V,2k\nMean,1,1\n\na,b\n1,2\n",
          "\"x\" \"y\" \"t\"\n\"1\" 2 3 2026-03-14\n\"2\" 4 5 2026-03-15\n",
          "Run\nGain,1,2\n\nt,x,y\n2026-10-25 02:50 CEST,1,2\n2026-10-25 02:10,2,3\n",
          "<row r=\"1\"><c t=\"inlineStr\"><is><t>x</t></is></c><c t=\"str\"><v>y</v></c>"
              + "<c t=\"str\"><v>t</v></c></row><row r=\"3\"><c><v>1.5</v></c><c><v>2</v></c>"
              + "<c r=\"C3\" s=\"1\"><v>46085.5</v></c></row>",
          "1 day, 26:04:22.5",
          "-1,5e3 \u00b0C");

  private static final Map<String, String> WORKBOOK =
      Map.of(
          "[Content_Types].xml",
          "<Types><Override PartName='/xl/styles.xml' ContentType='application/"
              + "vnd.openxmlformats-officedocument.spreadsheetml.styles+xml'/></Types>",
          "xl/styles.xml",
          "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='22'/><xf numFmtId='46'/></cellXfs></styleSheet>",
          "xl/_rels/workbook.xml.rels",
          "<Relationships><Relationship Id='1' Target='worksheets/1.xml'/></Relationships>",
          "xl/workbook.xml",
          "<workbook xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'>"
              + "<sheets><sheet name='a' r:id='1'/></sheets></workbook>");

  private Fuzz() {}

  /** How many parsers the first byte chooses from. */
  static final int PARSERS = 10;

  static final int CHOICES = PARSERS * OPTIONS.size();

  /** Writes every sample for every choice into the folder that is named, as Jazzer's corpus. */
  public static void main(String[] args) throws IOException {
    Path folder = Files.createDirectories(Path.of(args[0]));
    for (int choice = 0; choice < CHOICES; choice++) {
      for (String sample : SAMPLES) {
        Files.writeString(
            folder.resolve(choice + "-" + SAMPLES.indexOf(sample)), (char) choice + sample);
      }
    }
  }

  public static void fuzzerTestOneInput(byte[] data) {
    if (data.length > 0) read(data[0] & 0xFF, Arrays.copyOfRange(data, 1, data.length));
  }

  /** How many usable rows, values or expressions the chosen parser finds; 0 if it refuses. */
  static int read(int choice, byte[] bytes) {
    ReadOptions options = OPTIONS.get(choice / PARSERS % OPTIONS.size());
    // A message is never refused: a bad one is a malformed row.
    if (choice % PARSERS == 0) return message(bytes, options);
    try {
      switch (choice % PARSERS) {
        case 1 -> {
          return post(bytes, options, 1, 5);
        }
        case 2 -> {
          return post(bytes, options, 1 + 4096 / (1 + bytes.length), 1 << 16);
        }
        case 3 -> {
          return open(stream(bytes), bytes.length, options);
        }
        case 8 -> {
          return file(bytes, options);
        }
        case 9 -> {
          return open(stream(workbook(bytes)), bytes.length, options);
        }
        case 4 -> formula(new String(bytes, UTF_8));
        case 5 -> condition(new String(bytes, UTF_8));
        case 6 -> ReadOptions.builder().timeFormat(new String(bytes, UTF_8)).build();
        default -> {
          return cell(bytes);
        }
      }
      return 1;
    } catch (InputException | FormulaException refusal) {
      if (refusal.getMessage().isBlank()) throw refusal;
      return 0;
    }
  }

  private static int usableRows(Batch batch) {
    int usable = 0;
    for (int row = 0; row < batch.size(); row++) {
      if (batch.skipped(row) == null && !Double.isNaN(batch.get(0, row))) usable++;
    }
    return usable;
  }

  private static int message(byte[] bytes, ReadOptions options) {
    Batch batch = new Batch(2, 1);
    new MessageDecoder(MODEL, options, true).decode(bytes, null, null, batch);
    return usableRows(batch);
  }

  private static int post(byte[] bytes, ReadOptions options, int copies, int step) {
    ByteBuffer all = ByteBuffer.allocate(copies * bytes.length);
    while (all.hasRemaining()) all.put(bytes);
    BodyDecoder body = new BodyDecoder(MODEL, options, true);
    int rows = 0;
    int usable = 0;
    for (int at = 0; at < all.capacity() + step; at += step) {
      if (at < all.capacity()) body.push(all.slice(at, Math.min(step, all.capacity() - at)));
      else body.end();
      for (Batch batch = body.next(); batch != null; batch = body.next()) {
        rows += batch.size();
        if (rows > all.capacity()) throw new AssertionError("more rows than bytes");
        usable += usableRows(batch);
      }
    }
    return usable;
  }

  private static ByteSource stream(byte[] bytes) {
    return ByteSource.stream(new ByteArrayInputStream(bytes));
  }

  private static int open(ByteSource source, int length, ReadOptions options) {
    Formula formula = Formula.parse(length % 2 == 0 ? "y ~ ." : "y ~ x");
    BatchReader input = new BatchReader(source, ReadRequest.toFit(formula, options));
    // Reading every column's text, as for predictions, takes other ways through a table.
    return (source.isFile()
            ? input.batches(true, null)
            : input.records(true).map(BatchWithCells::batch))
        .reduce(0, (usable, batch) -> usable + usableRows(batch))
        .block(RowsAsText.PATIENCE);
  }

  private static int file(byte[] bytes, ReadOptions options) {
    try {
      Path file = Files.write(Files.createTempFile("fuzz", ""), bytes);
      try {
        return open(ByteSource.file(file), bytes.length, options);
      } finally {
        Files.delete(file);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** A workbook with these bytes as its rows, since damage to an archive rarely gets that far. */
  private static byte[] workbook(byte[] rows) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, String> part : WORKBOOK.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
      zip.putNextEntry(new ZipEntry("xl/worksheets/1.xml"));
      zip.write("<worksheet><sheetData>".getBytes(UTF_8));
      zip.write(rows);
      zip.write("</sheetData></worksheet>".getBytes(UTF_8));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return bytes.toByteArray();
  }

  private static void formula(String text) {
    Model model = Formula.parse(text).bind(List.of("x", "y", "a b"), List.of(), List.of());
    model
        .evaluator(0)
        .run(new double[model.variables().size()][1], 1, new double[model.parameters().size()]);
    model.substitute(model.parameters().stream().map(name -> "-1").toList());
  }

  private static void condition(String text) {
    Condition.parse(text);
    new MessageReader(MODEL, ReadOptions.builder().where(text).build(), false)
        .decode("{\"x\":1,\"y\":\"a\"}".getBytes(UTF_8), null, null, new Batch(2, 1));
  }

  private static int cell(byte[] bytes) {
    RowCells cells = new RowCells(1);
    cells.copy(0, bytes);
    CellParser values = new CellParser(OPTIONS.get(0), new ColumnConventions(OPTIONS.get(0), 1));
    double number = values.number(cells, 0);
    if (number == CellParser.UNREADABLE || values.time(cells, 0) == CellParser.UNREADABLE)
      values.explain(cells, 0, "x", "a number");
    return Double.isFinite(number) ? 1 : 0;
  }
}
