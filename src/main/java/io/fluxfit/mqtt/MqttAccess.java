package io.fluxfit.mqtt;

import com.hivemq.client.mqtt.MqttClientSslConfig;
import com.hivemq.client.mqtt.MqttClientSslConfigBuilder;
import com.hivemq.client.mqtt.MqttWebSocketConfig;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Map;
import java.util.function.Consumer;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** How to get into a broker: the protocol version, credentials and certificates. */
public final class MqttAccess {
  static final String USERNAME = "FLUXFIT_MQTT_USERNAME";
  static final String PASSWORD = "FLUXFIT_MQTT_PASSWORD";
  static final String KEYSTORE_PASSWORD = "FLUXFIT_MQTT_KEYSTORE_PASSWORD";

  final String username;
  final String password;
  private final String keystorePassword;
  boolean version3;
  boolean waits;
  Consumer<String> notices = notice -> {};
  private String webSocketPath = "/mqtt";
  private @Nullable TrustManagerFactory trusted;
  private @Nullable KeyManagerFactory identity;

  /**
   * MQTT 5, with the credentials that this environment gives as FLUXFIT_MQTT_USERNAME and
   * FLUXFIT_MQTT_PASSWORD, if any.
   */
  public MqttAccess(Map<String, String> environment) {
    username = environment.getOrDefault(USERNAME, "");
    password = environment.getOrDefault(PASSWORD, "");
    keystorePassword = environment.getOrDefault(KEYSTORE_PASSWORD, "");
    if (username.isEmpty() && !password.isEmpty())
      throw new IllegalArgumentException(PASSWORD + " is set, but " + USERNAME + " is not");
  }

  /** Speaks this version: {@code 5} or {@code 3.1.1}. */
  public MqttAccess version(String version) {
    version3 =
        switch (version) {
          case "5", "5.0" -> false;
          case "3.1.1", "311", "3" -> true;
          default ->
              throw new IllegalArgumentException(
                  "the MQTT version is 5 or 3.1.1, not '" + version + "'");
        };
    return this;
  }

  /** Asks a {@code ws[s]://} broker for this HTTP path and query, in place of {@code /mqtt}. */
  public MqttAccess webSocketPath(String path) {
    if (!path.startsWith("/"))
      throw new IllegalArgumentException("`mqtt-ws-path` must start with /, as /mqtt does");
    webSocketPath = path;
    return this;
  }

  /** Waits for a broker that is not up at the start, where otherwise that is an error. */
  public MqttAccess waitForBroker() {
    waits = true;
    return this;
  }

  /** Says when a connection is lost or back, or the broker falls short, from any thread. */
  public MqttAccess notices(Consumer<String> listener) {
    notices = listener;
    return this;
  }

  /** Trusts the certificates in this PEM file in place of the JDK's. */
  public MqttAccess trust(Path pem) {
    try (InputStream input = Files.newInputStream(pem)) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(input))
        store.setCertificateEntry("authority " + store.size(), each);
      if (store.size() == 0) throw new CertificateException("it is empty");
      trusted = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trusted.init(store);
      return this;
    } catch (IOException | GeneralSecurityException e) {
      throw unreadable("PEM certificates", pem, e);
    }
  }

  /** Shows the client certificate in this PKCS #12 file, under FLUXFIT_MQTT_KEYSTORE_PASSWORD. */
  public MqttAccess identify(Path keystore) {
    try (InputStream input = Files.newInputStream(keystore)) {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(input, keystorePassword.toCharArray());
      identity = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      identity.init(store, keystorePassword.toCharArray());
      return this;
    } catch (IOException | GeneralSecurityException e) {
      throw unreadable("a PKCS #12 key, under " + KEYSTORE_PASSWORD + ",", keystore, e);
    }
  }

  private static IllegalArgumentException unreadable(String what, Path file, Exception cause) {
    String reason = cause instanceof NoSuchFileException ? "no such file" : cause.getMessage();
    return new IllegalArgumentException("cannot read " + what + " from " + file + ": " + reason);
  }

  @Nullable MqttWebSocketConfig webSocket(MqttUrl url) {
    if (!url.webSocket()) return null;
    String[] parts = webSocketPath.split("\\?", 2);
    return MqttWebSocketConfig.builder()
        .serverPath(parts[0].substring(1))
        .queryString(parts.length > 1 ? parts[1] : "")
        .build();
  }

  @Nullable MqttClientSslConfig tls(MqttUrl url) {
    if (!url.secure()) {
      if (trusted == null && identity == null) return null;
      throw new IllegalArgumentException(
          "certificates are given, but " + url + " is not mqtts:// or wss://");
    }
    MqttClientSslConfigBuilder tls = MqttClientSslConfig.builder();
    return tls.trustManagerFactory(trusted).keyManagerFactory(identity).build();
  }
}
