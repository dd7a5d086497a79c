package org.textspool.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLServerSocket;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.textspool.message.SendResult;
import org.textspool.settings.Settings;
import org.textspool.settings.SettingsException;
import org.textspool.testing.Programs;

class ClientCertificateTest {
  @TempDir static Path folder;

  @BeforeAll
  static void makeCertificates() throws Exception {
    for (String name : List.of("server", "stranger", "ec", "rsa")) {
      String key = name.equals("rsa") ? "rsa:2048" : "ec -pkeyopt ec_paramgen_curve:P-256";
      openssl(
          "req -x509 -nodes -newkey "
              + key
              + " -subj /CN="
              + name
              + " -addext subjectAltName=IP:127.0.0.1 -keyout @"
              + name
              + ".key -out @"
              + name
              + ".pem");
    }
    openssl("ec -in @ec.key -out @ec-bare.key");
    openssl("pkey -traditional -in @rsa.key -out @rsa-bare.key");
    openssl("pkey -aes128 -passout pass:changeit -in @ec.key -out @locked.key");
    Files.writeString(folder.resolve("both.pem"), read("ec.key") + read("ec.pem"));
    Files.writeString(folder.resolve("clients.pem"), read("ec.pem") + read("rsa.pem"));
  }

  @ParameterizedTest
  @CsvSource({
    "TLSv1.3,ec.pem,ec-bare.key",
    "TLSv1.2,ec.pem,ec.key",
    "TLSv1.2,rsa.pem,rsa-bare.key",
    "TLSv1.2,both.pem,"
  })
  void aGatewayThatDemandsACertificateGetsIt(String protocol, String certificate, String key)
      throws Exception {
    try (RawServer server = new RawServer(listener(protocol), RawServer::accept)) {
      assertThat(Transports.sendOne(settings(server.url("https"), certificate, key)))
          .isInstanceOf(SendResult.Accepted.class);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "TLSv1.3,,,demands a client certificate",
    "TLSv1.2,,,demands a client certificate",
    "TLSv1.3,stranger.pem,stranger.key,refuses the client certificate"
  })
  void aMissingOrRefusedCertificateIsNamedAndPutsNothingInDoubt(
      String protocol, String certificate, String key, String cause) throws Exception {
    try (RawServer server = new RawServer(listener(protocol), RawServer::accept)) {
      SendResult result = Transports.sendOne(settings(server.url("https"), certificate, key));
      assertThat(result).isInstanceOf(SendResult.Fatal.class);
      assertThat(result.reason()).contains(cause);
      assertThat(server.requests()).isEmpty();
    }
  }

  @Test
  void aCutAfterTheRequestStaysInDoubtWhereACertificateIsOptional() throws Exception {
    SSLServerSocket listener = listener("TLSv1.3");
    listener.setWantClientAuth(true);
    try (RawServer server = new RawServer(listener, (socket, head) -> false)) {
      assertThat(Transports.sendOne(settings(server.url("https"), null, null)))
          .isInstanceOf(SendResult.InDoubt.class);
      assertThat(server.requests()).hasSize(1);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ec.pem,stranger.key,belongs to",
    "ec.pem,rsa.key,belongs to",
    "ec.pem,locked.key,passphrase",
    "ec.pem,,private key",
    ",ec.key,client-cert is not set",
    "ec.key,ec.key,PEM certificates"
  })
  void aKeyThatCannotServeIsRefusedAtTheStart(String certificate, String key, String cause) {
    assertThatThrownBy(() -> Transports.create(settings("https://127.0.0.1/", certificate, key)))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void theCertificateGoesThroughAProxysTunnelAndItsLoginDoesNot() throws Exception {
    try (RawServer server = new RawServer(listener("TLSv1.2"), RawServer::accept);
        RawServer proxy = new RawServer((socket, head) -> tunnel(socket, head, server.port()))) {
      Map<String, String> settings = settings(server.url("https"), "ec.pem", "ec.key");
      settings.put("proxy", "http://ann:s3cret@127.0.0.1:" + proxy.port());
      try (Transport transport = Transports.create(settings)) {
        for (int i = 0; i < 3; i++) {
          assertThat(transport.send(Transports.HELLO)).isInstanceOf(SendResult.Accepted.class);
        }
      }
      assertThat(proxy.requests())
          .isNotEmpty()
          .allMatch(head -> head.startsWith("CONNECT 127.0.0.1:" + server.port()));
      assertThat(server.requests())
          .hasSize(3)
          .allMatch(head -> head.startsWith("GET /?to=") && !head.contains("Authorization"));
    }
  }

  private static boolean tunnel(Socket client, String head, int port) throws IOException {
    if (!head.contains("Proxy-Authorization: Basic YW5uOnMzY3JldA==")) {
      String challenge =
          "HTTP/1.1 407 No\r\nProxy-Authenticate: Basic realm=\"p\"\r\nContent-Length: 0\r\n\r\n";
      client.getOutputStream().write(challenge.getBytes(ISO_8859_1));
      return true;
    }
    try (Socket upstream = new Socket(InetAddress.getLoopbackAddress(), port)) {
      RawServer.accept(client, head);
      new Thread(() -> copy(upstream, client)).start();
      copy(client, upstream);
    }
    return false;
  }

  private static void copy(Socket from, Socket to) {
    try {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException e) {
      // One side has closed.
    }
  }

  private static SSLServerSocket listener(String protocol) throws Exception {
    Tls tls =
        Tls.read(
            Settings.of(
                Map.of(
                    "ca-file",
                    path("clients.pem"),
                    "client-cert",
                    path("server.pem"),
                    "client-key",
                    path("server.key"))));
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry("server", tls.key(), new char[0], tls.chain().toArray(Certificate[]::new));
    KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(store, new char[0]);
    SSLServerSocket listener =
        (SSLServerSocket)
            tls.context(keys.getKeyManagers()[0])
                .getServerSocketFactory()
                .createServerSocket(0, 50, InetAddress.getLoopbackAddress());
    listener.setEnabledProtocols(new String[] {protocol});
    listener.setNeedClientAuth(true);
    return listener;
  }

  private static Map<String, String> settings(String url, String certificate, String key) {
    return new HashMap<>(
        Map.of(
            "url",
            url,
            "ca-file",
            path("server.pem"),
            "client-cert",
            path(certificate),
            "client-key",
            path(key)));
  }

  private static String path(String name) {
    return name == null ? "" : folder.resolve(name).toString();
  }

  private static String read(String name) throws IOException {
    return Files.readString(folder.resolve(name));
  }

  /** An @ marks a file in the test's folder. */
  private static void openssl(String arguments) throws Exception {
    Programs.run(
        Stream.concat(
                Stream.of(Programs.require("openssl")),
                Arrays.stream(arguments.split(" "))
                    .map(word -> word.startsWith("@") ? path(word.substring(1)) : word))
            .toArray());
  }
}
