package org.textspool.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.textspool.testing.TestQueue.ANN;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import org.apache.http.ssl.SSLContexts;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.textspool.job.Report;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;

class TlsAndProxyTest extends Scene {
  @ParameterizedTest
  @CsvSource({"ip:127.0.0.1,true,1", "ip:127.0.0.1,false,0", "dns:elsewhere.invalid,true,0"})
  void onlyATrustedCertificateForThatHostGetsAMessage(String names, boolean trusted, int sent)
      throws Exception {
    Path keys = folder.resolve("keys.p12");
    Programs.run(
        Path.of(System.getProperty("java.home"), "bin/keytool"),
        "-genkeypair",
        "-keyalg",
        "EC",
        "-alias",
        "a",
        "-dname",
        "CN=test",
        "-ext",
        "SAN=" + names,
        "-keystore",
        keys,
        "-storepass",
        "changeit");
    char[] password = "changeit".toCharArray();
    byte[] certificate =
        KeyStore.getInstance(keys.toFile(), password).getCertificate("a").getEncoded();
    Path pem =
        Files.writeString(
            folder.resolve("ca.pem"),
            "-----BEGIN CERTIFICATE-----\n"
                + Base64.getMimeEncoder().encodeToString(certificate)
                + "\n-----END CERTIFICATE-----\n");
    queue.add("a", ANN);
    try (FakeGateway secure =
        new FakeGateway(
            SSLContexts.custom().loadKeyMaterial(keys.toFile(), password, password).build())) {
      Report report =
          drainer.set("url", secure.url()).set("ca-file", trusted ? pem.toString() : "").run();
      assertThat(secure.requests()).hasSize(sent);
      assertThat(String.valueOf(report.problem()).contains("certificate is not trusted"))
          .isEqualTo(sent == 0);
      assertThat(queue.waiting()).hasSize(1 - sent);
    }
  }

  @Test
  void requestsGoThroughTheProxyWithItsLogin() throws Exception {
    queue.add("a", ANN);
    try (FakeGateway proxy = new FakeGateway()) {
      proxy.answer(
          request ->
              "Basic cHJveHk6cEBzcw==".equals(request.header("Proxy-Authorization"))
                  ? Response.OK
                  : Response.of(407, "").with("Proxy-Authenticate", "Basic realm=\"p\""));
      assertThat(
              drainer
                  .set("proxy", proxy.base().replace("//", "//proxy:p%40ss@"))
                  .run()
                  .counts()
                  .sent())
          .isEqualTo(1);
      assertThat(proxy.requests()).allMatch(request -> request.uri().equals(gateway.url()));
      assertThat(gateway.requests()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          https_proxy | https://sms.test/          |                      | true
          HTTPS_PROXY | https://sms.test/          |                      | true
          all_proxy   | http://sms.test/           |                      | true
          http_proxy  | https://sms.test/          |                      | false
          HTTP_PROXY  | http://sms.test/           |                      | false
          https_proxy | https://127.0.0.2:8443/    |                      | false
          https_proxy | https://[::1]/             |                      | false
          https_proxy | https://a:b@LocalHost./    |                      | false
          https_proxy | https://127.0.0.1.test/    |                      | true
          https_proxy | https://sms.test/          | *                    | false
          https_proxy | https://api.sms.test:8443/ | a.test, .SMS.test    | false
          https_proxy | https://sms.test/          | .sms.test            | false
          https_proxy | https://mysms.test/        | sms.test,            | true
          https_proxy | https://192.0.2.9/         | ::1,192.0.2.0/28     | false
          https_proxy | https://192.0.2.17/        | 192.0.2.0/28,2.17    | true
          https_proxy | https://[2001:db8::5]/     | 2001:db8::/32        | false
          """)
  void theVariablesChooseAProxyAsForCurl(String variable, String url, String direct, boolean used) {
    Map<String, String> environment =
        Map.of(variable, "ann:pw@proxy.test", "NO_PROXY", Objects.toString(direct, ""));
    assertThat(new ProxyVariables(environment).proxyFor(url).orElse(null))
        .isEqualTo(used ? "http://ann:pw@proxy.test:1080" : null);
  }

  @Test
  void aProxyOfAnotherKindIsNotPassedBy() {
    ProxyVariables socks =
        new ProxyVariables(Map.of("all_proxy", "socks5://ann:s3cret@proxy.test"));
    assertThatThrownBy(() -> socks.proxyFor("https://sms.test/"))
        .hasMessageContaining("all_proxy is not usable")
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void literalSecretsInHeadersAndBodyAreMasked() throws Exception {
    queue.add("a", ANN);
    gateway.answer(
        request ->
            Response.of(
                400, request.header("X-Key") + request.header("Authorization") + request.body()));
    drainer
        .set("headers", "X-Key: hunter/1=\nAuthorization: AccessKey hunter2")
        .set("body", "{\"pw\":\"hunter3\",\"n\":\"{to}\",\"t\":\"{text}\"}")
        .run();
    assertThat(queue.everythingStored()).contains("AccessKey ***").doesNotContain("hunter");
  }

  @Test
  @Tag("slow")
  void aGatewayAndAHookGoThroughTheProxyOfTheEnvironment() throws Exception {
    queue.add("a", ANN);
    try (FakeGateway proxy = new FakeGateway()) {
      proxy.answer(
          request ->
              request.header("Proxy-Authorization") != null
                  ? Response.OK
                  : Response.of(407, "").with("Proxy-Authenticate", "Basic realm=\"p\""));
      cli.set("http_proxy", proxy.base().replace("//", "//ann:s3cret@"))
          .set("https_proxy", proxy.base())
          .set("no_proxy", "other.test")
          .set("TEXTSPOOL_HOOK_SHOP_URL", "http://shop.test/events")
          .set("TEXTSPOOL_HOOK_SHOP_SECRET", "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=")
          .run("run", "--queue", queue, "--url", "http://sms.test/send")
          .expect(0);
      assertThat(proxy.acceptedCount()).isEqualTo(2);
      assertThat(proxy.requests())
          .extracting(FakeGateway.Seen::uri)
          .containsOnly("http://sms.test/send", "http://shop.test/events");
    }
  }
}
