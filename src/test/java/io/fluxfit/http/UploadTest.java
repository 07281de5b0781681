package io.fluxfit.http;

import static io.fluxfit.testing.Client.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.testing.Client;
import io.fluxfit.testing.Client.Reply;
import io.fluxfit.testing.Line;
import io.fluxfit.testing.Programs;
import java.io.ByteArrayOutputStream;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class UploadTest {
  private static final String CHUNKED = "Transfer-Encoding: chunked";
  private static final String KEY = "Idempotency-Key";
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
  private static final Limits SMALL = new Limits(99, 9, PATIENCE, 1 << 20, 50_000, 200_000);

  private final ExecutorService threads = Executors.newCachedThreadPool();

  @AfterEach
  void stop() {
    threads.shutdownNow();
  }

  private static JsonNode counts(int accepted, int missing) {
    String reasons = missing == 0 ? "" : ",\"reasons\":{\"missing\":" + missing + "}";
    return Client.parse("{\"accepted\":" + accepted + ",\"skipped\":" + missing + reasons + "}");
  }

  @Test
  void everyFormatIsRecognisedAndBadRowsAreCounted() throws Exception {
    try (Served served = new Served()) {
      Client client = served.client;
      assertThat(client.post("x,y\n1,2\n2,\n3,oops\n4,5").body().strip())
          .isEqualTo("{\"accepted\":2,\"skipped\":2,\"reasons\":{\"missing\":1,\"malformed\":1}}");
      assertThat(client.post("{\"x\":1,\"y\":2}").json()).isEqualTo(counts(1, 0));
      assertThat(client.post("[{\"x\":1,\"y\":2},{\"x\":2}]").json()).isEqualTo(counts(1, 1));
      assertThat(client.post("probe,unit=a x=1,y=2\n").json()).isEqualTo(counts(1, 0));
      for (String empty : new String[] {"", "[]", "x,y\n"})
        assertThat(client.post(empty).json()).isEqualTo(counts(0, 0));
      assertThat(served.n()).isEqualTo(5);
    }
  }

  /** A reading each minute on the night that Berlin repeats an hour; y is its minute. */
  private static String night(int from, int to) {
    StringBuilder rows = new StringBuilder("x,y\n");
    for (long minute = from; minute < to; minute++) {
      Instant time = Instant.parse("2026-10-25T01:00:00Z").plusSeconds(60 * minute);
      rows.append(LocalDateTime.ofInstant(time, BERLIN)).append(',').append(minute).append('\n');
    }
    return rows.toString();
  }

  @Test
  void aRetryOrARefusedPostIsNoSecondPassOfARepeatedHour() throws Exception {
    ReadOptions zoned = ReadOptions.builder().zone(BERLIN).build();
    try (Served served = new Served(Served.line(), zoned, Limits.USUAL, null)) {
      Client client = served.client;
      client.post(night(-120, -45), KEY, "1");
      client.post(night(-45, -30), KEY, "2");
      client.post(night(-45, -30), KEY, "2");
      String tooLong = night(-30, -15) + "1".repeat(2 << 20) + "\n";
      assertThat(client.post(tooLong, KEY, "3").status()).isEqualTo(413);
      client.post(night(-30, -15), KEY, "3");
      client.post(night(-15, 120), KEY, "4");
      assertThat(served.n()).isEqualTo(240);
      assertThat(client.result().get("rmse").asDouble()).isLessThan(1e-3);
    }
  }

  @Test
  void concurrentPostsGiveTheBatchFit() throws Exception {
    try (Served served = new Served()) {
      List<Callable<Reply>> posts = new ArrayList<>();
      for (int from = 0; from < 320_000; from += 10_000) {
        String body = Line.csv(from, from + 10_000);
        String[] headers = from % 20_000 == 0 ? new String[] {KEY, "k" + from} : new String[0];
        posts.add(() -> served.client.post(body, headers));
      }
      for (Future<Reply> reply : threads.invokeAll(posts))
        assertThat(reply.get().json()).isEqualTo(counts(10_000, 0));
      Line.assertFits(served.client.result(), 0, 320_000);
    }
  }

  @Test
  void aChunkedUploadIsFittedAsItArrives() throws Exception {
    try (Served served = new Served();
        Wire wire = served.wire()) {
      wire.post(CHUNKED).chunk(Line.csv(0, 5) + "1");
      Programs.await("the first rows", PATIENCE, () -> served.n() == 5);
      assertThat(wire.chunk("0,7\n").chunk("").body()).isEqualTo(counts(6, 0));
    }
  }

  @Test
  void aBrokenUploadKeepsItsWholeRowsOrWithAKeyNothing() throws Exception {
    try (Served served = new Served()) {
      try (Wire keyed = served.wire();
          Wire plain = served.wire()) {
        keyed.post(CHUNKED, KEY + ": k").chunk(Line.csv(5, 10));
        plain.post("Content-Length: 9999").send(Line.csv(0, 5) + "50,2");
        Programs.await("the first rows", PATIENCE, () -> served.n() == 5);
      }
      assertThat(served.client.post(Line.csv(5, 20), KEY, "k").json()).isEqualTo(counts(15, 0));
      Line.assertFits(served.client.result(), 0, 20);
    }
  }

  @Test
  void aRetryIsAnsweredAsTheFirstAndNotLearned() throws Exception {
    try (Served served = new Served()) {
      Reply first = served.client.post(Line.csv(0, 9) + "1,\n", KEY, "k");
      Reply retry = served.client.post(Line.csv(0, 9) + "1,\n", KEY, "k");
      assertThat(retry.json()).isEqualTo(first.json()).isEqualTo(counts(9, 1));
      assertThat(first.headers().firstValue("Idempotent-Replayed")).isEmpty();
      assertThat(retry.headers().firstValue("Idempotent-Replayed")).hasValue("true");
      assertThat(served.n()).isEqualTo(9);
    }
  }

  @Test
  void anUploadThatFailsSaysHowManyRowsWereAccepted() throws Exception {
    String body = Line.csv(0, 100) + "1," + "9".repeat(2 << 20) + "\n" + Line.rows(100, 200);
    try (Served served = new Served()) {
      Reply whole = served.client.post(body, KEY, "k");
      assertThat(whole.status()).isEqualTo(413);
      assertThat(whole.json().get("accepted").asInt()).isZero();
      Reply streamed = served.client.post(body);
      assertThat(streamed.status()).isEqualTo(413);
      assertThat(streamed.error()).contains("line 102");
      assertThat(streamed.json().get("accepted").asInt()).isEqualTo(100);
      Line.assertFits(served.client.result(), 0, 100);
    }
  }

  @Test
  void wrongBodiesAreRefusedWithTheirCause() throws Exception {
    try (Served served = new Served(SMALL)) {
      Client client = served.client;
      assertRefused(client.post("x,y1,22,4"), 400, "--data-binary");
      assertRefused(client.post("p,q\n1,2\n"), 400, "x");
      assertRefused(client.post("{\"x\":" + "[".repeat(5_000)), 413, "nest");
      assertRefused(client.post(Line.csv(0, 200_000)), 413, "1 MiB");
      assertRefused(client.post(Line.csv(0, 9_000), KEY, "k"), 413, "50000 bytes");
      assertRefused(client.post("x,y\n1,2\n", KEY, "k".repeat(256)), 400, "255");
      assertRefused(client.post("x,y\n1,2\n", "Content-Encoding", "br"), 415, "gzip");
      assertRefused(
          client.post("x,y\n1,2\n", "Content-Type", "multipart/form-data; boundary=b"),
          415,
          "--data-binary");
      assertThat(served.n()).isZero();
    }
  }

  @Test
  void aMisspeltColumnIsRefusedAndSparesItsKey() throws Exception {
    try (Served served = Served.keyed()) {
      Client client = served.client;
      for (String body :
          List.of(
              "unit,x,yy\na,1,2\n",
              "{\"unit\":\"a\",\"x\":1,\"yy\":2}",
              "[{\"unit\":\"a\",\"x\":1,\"yy\":2},{\"unit\":\"b\",\"x\":2,\"yy\":3}]",
              "probe,unit=a x=1,yy=2\n".repeat(60_000))) {
        assertRefused(client.post(body, KEY, "k"), 400, "'y' is 'yy'");
        assertRefused(client.post(body), 400, "'y' is 'yy'");
      }
      assertRefused(client.post("{\"unit\":\"a\",\"xx\":1,\"y\":2}"), 400, "'x' is 'xx'");
      assertRefused(client.post("probe,unti=a x=1,y=2"), 400, "'unit' is 'unti'");
      assertThat(client.get("/api/fits").json().at("/0/keys").asInt()).isZero();
      assertThat(client.post("unit,x,y\na,1,2\n", KEY, "k").json()).isEqualTo(counts(1, 0));
    }
  }

  @Test
  void rowsWithoutAReadingAreNoMistake() throws Exception {
    ReadOptions options = ReadOptions.builder().where("x < 100").build();
    try (Served served = new Served(Served.line(), options, Limits.USUAL, null);
        Wire wire = served.wire()) {
      Client client = served.client;
      for (String body :
          List.of("{\"x\":1,\"y\":null,\"z\":3}", "x,Y,z\n1,,3\n", "x\n1\n", "{\"x\":1}", "m x=1"))
        assertThat(client.post(body).json()).as(body).isEqualTo(counts(0, 1));
      assertThat(client.post("m x=500,z=1").json().at("/reasons/filtered").asInt()).isOne();
      wire.post(CHUNKED).chunk("m x=500,z=1\n").chunk("m x=1,z=1\n".repeat(99));
      assertThat(wire.chunk("m x=1,y=2\n").chunk("").body().get("accepted").asInt()).isOne();
    }
  }

  @Test
  void uploadsThatStallInLongLinesShareABudgetAndHoldUpNoOthers() throws Exception {
    String longRow = "x,y,note\n1,2," + "n".repeat(150_000);
    try (Served served = new Served(new Limits(99, 9, PATIENCE, 1 << 20, 1 << 20, 400_000))) {
      List<Wire> stalled = new ArrayList<>();
      Programs.await(
          "a refusal",
          PATIENCE,
          () -> {
            stalled.add(served.wire().post(CHUNKED).chunk(longRow.substring(0, 40_000)));
            return served.client.post(longRow).status() == 429;
          });
      assertThat(served.client.post(Line.csv(0, 30_000)).json()).isEqualTo(counts(30_000, 0));
      for (Wire wire : stalled) wire.close();
      Programs.await("room", PATIENCE, () -> served.client.post(longRow).status() == 200);
    }
  }

  private static void assertRefused(Reply reply, int status, String cause) {
    assertThat(reply.status()).as(reply.body()).isEqualTo(status);
    assertThat(reply.error()).contains(cause);
  }

  @Test
  void gzipIsUnpacked() throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream zip = new GZIPOutputStream(bytes)) {
      zip.write(Line.csv(0, 30_000).getBytes(UTF_8));
    }
    try (Served served = new Served()) {
      assertRefused(postZipped(served, Arrays.copyOf(bytes.toByteArray(), 500)), 400, "gzip");
      assertThat(postZipped(served, bytes.toByteArray()).json()).isEqualTo(counts(30_000, 0));
      Line.assertFits(served.client.result(), 0, 30_000);
    }
  }

  private static Reply postZipped(Served served, byte[] body) throws Exception {
    return served.client.send(
        "POST",
        "/api/fits/fit/observations",
        BodyPublishers.ofByteArray(body),
        "Content-Encoding",
        "gzip");
  }

  @Test
  void aSilentUploadIsEnded() throws Exception {
    try (Served served = new Served(new Limits(9, 9, Duration.ofSeconds(2), 999, 999, 99_999));
        Wire wire = served.wire()) {
      assertThat(wire.post(CHUNKED).chunk(Line.csv(0, 5)).status()).isEqualTo(408);
      assertThat(wire.body().get("accepted").asInt()).isEqualTo(5);
    }
  }

  @Test
  void aFitThatIsBehindSlowsUploadsAndRefusesPosts() throws Exception {
    try (Served served = new Served(SMALL);
        Wire wire = served.wire()) {
      served.store.disk.acquire();
      String piece = Line.rows(0, 50_000);
      Future<JsonNode> upload =
          threads.submit(
              () -> {
                wire.post(CHUNKED).chunk("x,y\n");
                for (int i = 0; i < 60; i++) wire.chunk(piece);
                return wire.chunk("").body();
              });
      Programs.await("a commit", PATIENCE, served.store.disk::hasQueuedThreads);
      List<Future<Reply>> posts = new ArrayList<>();
      Programs.await(
          "a refusal",
          PATIENCE,
          () -> {
            posts.add(threads.submit(() -> served.client.post(Line.csv(0, 3_000))));
            return posts.stream().anyMatch(Future::isDone);
          });
      assertThat(upload).isNotDone();
      served.store.disk.release();
      long accepted = upload.get().get("accepted").asLong();
      assertThat(accepted).isEqualTo(3_000_000);
      List<Integer> statuses = new ArrayList<>();
      for (Future<Reply> post : posts) {
        statuses.add(post.get().status());
        accepted += post.get().json().get("accepted").asLong();
      }
      assertThat(statuses).contains(429).isSubsetOf(200, 429);
      assertThat(served.n()).isEqualTo(accepted);
    }
  }

  @Test
  void aFullDiskFailsPostsAndHealthUntilThereIsRoom() throws Exception {
    try (Served served = new Served()) {
      served.store.full = true;
      Reply first = served.client.post(Line.csv(0, 5), KEY, "k");
      assertRefused(first, 503, "disk is full");
      assertThat(first.json().get("accepted").asInt()).isZero();
      assertThat(first.json().get("unconfirmed").asInt()).isEqualTo(5);
      assertThat(served.client.post(Line.csv(5, 9)).json().has("unconfirmed")).isFalse();
      assertThat(served.client.isHealthy()).isFalse();
      served.store.full = false;
      Programs.await("recovery", PATIENCE, served.client::isHealthy);
      assertThat(served.client.post(Line.csv(0, 5), KEY, "k").json()).isEqualTo(counts(5, 0));
      assertThat(served.n()).isEqualTo(5);
    }
  }

  @Test
  void anUploadThatIsOpenAtTheStopIsToldWhereItStands() throws Exception {
    try (Served served = new Served();
        Wire wire = served.wire()) {
      wire.post(CHUNKED).chunk(Line.csv(0, 5));
      Programs.await("the first rows", PATIENCE, () -> served.n() == 5);
      served.session.stop();
      assertThat(wire.status()).isEqualTo(503);
      assertThat(wire.body().get("accepted").asInt()).isEqualTo(5);
      assertRefused(served.client.post(Line.csv(5, 9)), 503, "stopped");
    }
  }
}
