package io.fluxfit.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The headers that the environment asks for. */
final class Credentials {
  static final String NAMES =
      "FLUXFIT_PROMETHEUS_TOKEN, or FLUXFIT_PROMETHEUS_USERNAME and FLUXFIT_PROMETHEUS_PASSWORD";

  final Map<String, String> headers = new HashMap<>();
  private final List<String> secrets = new ArrayList<>();

  Credentials(Map<String, String> environment) {
    String token = headerValue(environment, "FLUXFIT_PROMETHEUS_TOKEN");
    String tenant = headerValue(environment, "FLUXFIT_PROMETHEUS_TENANT");
    String user = environment.getOrDefault("FLUXFIT_PROMETHEUS_USERNAME", "");
    String password = environment.getOrDefault("FLUXFIT_PROMETHEUS_PASSWORD", "");
    if (!(user + password).isEmpty()) {
      if (!token.isEmpty())
        throw new IllegalArgumentException("set either " + NAMES + ", not both");
      String encoded = Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
      headers.put("Authorization", "Basic " + encoded);
      secrets.add(encoded);
    }
    if (!token.isEmpty()) headers.put("Authorization", "Bearer " + token);
    if (!tenant.isEmpty()) headers.put("X-Scope-OrgID", tenant);
    secrets.addAll(List.of(token, password));
    secrets.removeIf(String::isEmpty);
  }

  /** The JDK refuses a bad header with a message that quotes it. */
  private static String headerValue(Map<String, String> environment, String name) {
    String value = environment.getOrDefault(name, "").strip();
    if (value.chars().allMatch(c -> c >= ' ' && c <= '~')) return value;
    throw new IllegalArgumentException(name + " must be one line of printable ASCII");
  }

  /** A server's words, without the secrets that it may have echoed. */
  String redact(String text) {
    String redacted = text;
    for (String secret : secrets) redacted = redacted.replace(secret, "***");
    return redacted;
  }
}
