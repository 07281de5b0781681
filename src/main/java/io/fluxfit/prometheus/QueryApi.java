package io.fluxfit.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import io.fluxfit.prometheus.QueryFailure.Obstacle;
import io.fluxfit.text.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** A server's HTTP API. Each call is one request, and gives a whole answer or a failure. */
final class QueryApi {
  private static final Pattern URL =
      Pattern.compile(
          "(?i)prometheus(s?)://([\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?([/][\\w.~%:+/-]*)?");
  private static final int CONNECT_MILLIS = 10_000;

  /** Longer than the two minutes after which Prometheus gives a query up. */
  private static final int ANSWER_MILLIS = 150_000;

  private static final Grid NO_GRID = new Grid(0, 1, 1);

  private final String name;
  private final URI base;
  private final Credentials credentials;
  private final Consumer<String> notices;

  /** Refuses a wrong URL without repeating it, since it may hold a password. */
  QueryApi(String url, Credentials credentials, Consumer<String> notices) {
    if (url.contains("@")) {
      throw new IllegalArgumentException(
          "a Prometheus URL cannot hold credentials; set " + Credentials.NAMES);
    }
    Matcher parts = URL.matcher(url);
    if (!parts.matches() || (parts.group(3) != null && Integer.parseInt(parts.group(3)) > 65_535)) {
      throw new IllegalArgumentException(
          "a Prometheus URL has the form prometheus[s]://host:port, and then any path prefix");
    }
    boolean secure = !parts.group(1).isEmpty();
    String server =
        parts.group(2)
            + ":"
            + Objects.requireNonNullElse(parts.group(3), secure ? "443" : "9090")
            + Objects.requireNonNullElse(parts.group(4), "").replaceFirst("(/api/v1)?/*$", "");
    name = (secure ? "prometheuss://" : "prometheus://") + server;
    base = URI.create((secure ? "https://" : "http://") + server + "/api/v1/");
    this.credentials = credentials;
    this.notices = notices;
  }

  /** The server's clock, which stamps its samples, in milliseconds since 1970. */
  long now() {
    double seconds = ask("query", "time()", "", NO_GRID).scalar;
    if (!(seconds > 0 && seconds < 1e11)) throw notPrometheus();
    return Math.round(seconds * 1e3);
  }

  List<TimeSeries> range(String query, Grid grid) {
    String span =
        "&start="
            + seconds(grid.first())
            + "&end="
            + seconds(grid.last())
            + "&step="
            + seconds(grid.step());
    return ask("query_range", query, span, grid).series;
  }

  private static String seconds(long millis) {
    return BigDecimal.valueOf(millis, 3).toPlainString();
  }

  private Answer ask(String endpoint, String query, String further, Grid grid) {
    try {
      HttpURLConnection request =
          (HttpURLConnection) base.resolve(endpoint).toURL().openConnection();
      // A redirect could lead the credentials to another host.
      request.setInstanceFollowRedirects(false);
      request.setConnectTimeout(CONNECT_MILLIS);
      request.setReadTimeout(ANSWER_MILLIS);
      request.setRequestProperty("Accept", "application/json");
      credentials.headers.forEach(request::setRequestProperty);
      request.setDoOutput(true);
      try (OutputStream form = request.getOutputStream()) {
        form.write(("query=" + URLEncoder.encode(query, UTF_8) + further).getBytes(UTF_8));
      }
      return answer(request, query, grid);
    } catch (UnknownHostException unknown) {
      throw failure(Obstacle.UNAVAILABLE, "cannot be reached: the host is unknown");
    } catch (SSLHandshakeException untrusted) {
      throw failure(Obstacle.REFUSED, "cannot be reached over TLS: " + untrusted.getMessage());
    } catch (IOException broken) {
      throw failure(Obstacle.UNAVAILABLE, "cannot be reached: " + broken.getMessage());
    }
  }

  private Answer answer(HttpURLConnection request, String query, Grid grid) throws IOException {
    try {
      int status = request.getResponseCode();
      Answer answer = body(request, status, grid);
      if (status / 100 == 3) {
        String target = Objects.requireNonNullElse(request.getHeaderField("Location"), "nowhere");
        throw failure(
            Obstacle.REFUSED,
            "redirects to %s, and no redirect is followed; give the final address"
                .formatted(target.replaceFirst("//.*@", "//").replaceFirst("[?#].*", "")));
      }
      if (status != 200 || (answer != null && answer.status.equals("error")))
        throw refusal(status, answer, query);
      if (answer == null || !answer.status.equals("success")) throw notPrometheus();
      return whole(answer, query);
    } catch (SocketTimeoutException slow) {
      throw failure(Obstacle.TIMED_OUT, "did not answer within " + ANSWER_MILLIS / 1000 + " s");
    }
  }

  /** Null if it is not the API's JSON. */
  private @Nullable Answer body(HttpURLConnection request, int status, Grid grid)
      throws IOException {
    try (InputStream body = status < 400 ? request.getInputStream() : request.getErrorStream()) {
      return body == null ? null : Answer.read(body, grid);
    } catch (JacksonException unreadable) {
      if (status == 200 && String.valueOf(request.getContentType()).contains("json"))
        throw failure(Obstacle.UNAVAILABLE, "sent an answer that is cut off or garbled");
      return null;
    }
  }

  private QueryFailure refusal(int status, @Nullable Answer answer, String query) {
    if (status == 401 || status == 403)
      return failure(
          Obstacle.REFUSED, "denies access (HTTP " + status + "); check " + Credentials.NAMES);
    String type = answer == null ? "" : answer.errorType;
    String error = answer == null || answer.error.isEmpty() ? "HTTP " + status : answer.error;
    if (type.equals("timeout") || status == 504)
      return failure(Obstacle.TIMED_OUT, "timed out on " + query + ": " + error);
    if (status == 413 || (status != 429 && error.matches("(?is).*(too many samples|exceed).*")))
      return failure(Obstacle.TOO_LARGE, "finds " + query + " too large: " + error);
    if (status >= 500 || status == 429 || status == 408 || status == 499)
      return failure(Obstacle.UNAVAILABLE, "is not available: " + error);
    if (!type.isEmpty())
      return failure(Obstacle.INVALID, "cannot evaluate " + query + ": " + error);
    return failure(
        Obstacle.REFUSED,
        "has no query API there (" + error + "); check the scheme and the path prefix");
  }

  /** Warnings come from the storage, and then data is missing, or from PromQL, which says so. */
  private Answer whole(Answer answer, String query) {
    for (String warning : answer.warnings) {
      if (!warning.startsWith("PromQL "))
        throw failure(Obstacle.UNAVAILABLE, "gave only part of the data: " + warning);
      notices.accept(worded("says of " + query + ": " + warning));
    }
    if (answer.partial) throw failure(Obstacle.UNAVAILABLE, "gave only part of the data");
    if (answer.hasHistograms) {
      throw failure(
          Obstacle.INVALID,
          "gives histograms for " + query + "; make numbers of them, as with histogram_quantile");
    }
    return answer;
  }

  private QueryFailure notPrometheus() {
    return failure(
        Obstacle.REFUSED, "does not answer as Prometheus does; check the port and the path prefix");
  }

  private QueryFailure failure(Obstacle why, String what) {
    return new QueryFailure(why, worded(what));
  }

  private String worded(String what) {
    return name + " " + Printable.of(credentials.redact(what));
  }

  @Override
  public String toString() {
    return name;
  }
}
