package io.fluxfit.prometheus;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberInput;
import io.fluxfit.prometheus.QueryFailure.Obstacle;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The JSON that the query API answers with, read as it streams in. */
final class Answer {
  /** The most series in an answer, and the most series times steps. */
  static final int MOST_SERIES = 200_000;

  static final int MOST_POINTS = 2_000_000;

  private static final JsonFactory JSON = new JsonFactory();

  final List<TimeSeries> series = new ArrayList<>();
  final List<String> warnings = new ArrayList<>();
  String status = "";
  String errorType = "";
  String error = "";
  boolean partial;
  boolean hasHistograms;

  /** The value of an answer that is one number. */
  double scalar = Double.NaN;

  private final JsonParser json;
  private final Grid grid;

  private Answer(JsonParser json, Grid grid) {
    this.json = json;
    this.grid = grid;
  }

  static Answer read(InputStream body, Grid grid) throws IOException {
    try (JsonParser json = JSON.createParser(body)) {
      Answer answer = new Answer(json, grid);
      json.nextToken();
      answer.readEnvelope();
      return answer;
    }
  }

  private void readEnvelope() throws IOException {
    expect(JsonToken.START_OBJECT);
    for (String field = nextField(); !field.isEmpty(); field = nextField()) {
      switch (field) {
        case "status" -> status = text();
        case "errorType" -> errorType = text();
        case "error" -> error = text();
        case "isPartial" -> partial = json.getValueAsBoolean();
        case "warnings" -> readEach(() -> warnings.add(text()));
        case "data" -> {
          if (json.currentToken() != JsonToken.VALUE_NULL) readData();
        }
        default -> json.skipChildren();
      }
    }
  }

  private void readData() throws IOException {
    expect(JsonToken.START_OBJECT);
    for (String field = nextField(); !field.isEmpty(); field = nextField()) {
      if (field.equals("result")) readEach(this::readResult);
      else json.skipChildren();
    }
  }

  private void readResult() throws IOException {
    if (json.currentToken() == JsonToken.START_OBJECT) readSeries();
    else if (json.currentToken() == JsonToken.VALUE_STRING) scalar = number();
  }

  private void readSeries() throws IOException {
    if (series.size() >= Math.min(MOST_SERIES, MOST_POINTS / grid.size())) {
      throw new QueryFailure(
          Obstacle.TOO_LARGE,
          "a query gives more than " + series.size() + " series; select or aggregate them");
    }
    TimeSeries read = new TimeSeries(new LinkedHashMap<>(), new double[grid.size()], new BitSet());
    for (String field = nextField(); !field.isEmpty(); field = nextField()) {
      hasHistograms |= field.equals("histograms");
      switch (field) {
        case "metric" -> readLabels(read.labels);
        case "values" -> readEach(() -> readPoint(read));
        case "value" -> readEach(this::readResult);
        default -> json.skipChildren();
      }
    }
    series.add(read);
  }

  private void readLabels(Map<String, String> labels) throws IOException {
    expect(JsonToken.START_OBJECT);
    for (String name = nextField(); !name.isEmpty(); name = nextField()) {
      String value = text();
      if (!name.equals("__name__")) labels.put(name, value);
    }
  }

  private void readPoint(TimeSeries into) throws IOException {
    expect(JsonToken.START_ARRAY);
    json.nextToken();
    long millis = Math.round(json.getDoubleValue() * 1e3);
    json.nextToken();
    double value = number();
    json.nextToken();
    expect(JsonToken.END_ARRAY);
    // A cache in front of the server may round the range outwards.
    long index = Math.floorDiv(millis - grid.first() + grid.step() / 2, grid.step());
    if (index < 0 || index >= grid.size()) return;
    into.values[(int) index] = value;
    into.present.set((int) index);
  }

  private double number() throws IOException {
    String text = text();
    if (text.endsWith("Inf"))
      return text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    try {
      return NumberInput.parseDouble(text, true);
    } catch (NumberFormatException wrong) {
      throw new JsonParseException(json, "expected a number", wrong);
    }
  }

  private String text() throws IOException {
    json.skipChildren();
    return json.getText();
  }

  /** Moves to the value of the next field and gives its name, or "" at the end of the object. */
  private String nextField() throws IOException {
    String name = json.nextFieldName();
    if (name == null) return "";
    json.nextToken();
    return name;
  }

  private interface ElementReader {
    void read() throws IOException;
  }

  private void readEach(ElementReader element) throws IOException {
    if (json.currentToken() == JsonToken.VALUE_NULL) return;
    expect(JsonToken.START_ARRAY);
    while (json.nextToken() != JsonToken.END_ARRAY) element.read();
  }

  private void expect(JsonToken token) throws IOException {
    if (json.currentToken() != token) throw new JsonParseException(json, "expected " + token);
  }
}
