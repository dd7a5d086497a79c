package org.textspool.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import org.apache.http.ssl.SSLContexts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.textspool.job.Report;
import org.textspool.settings.Settings;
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
  @CsvSource({
    "https_proxy,https://sms.example/,,true",
    "HTTPS_PROXY,,,true",
    "all_proxy,http://sms.example/,,true",
    "http_proxy,https://sms.example/,,false",
    "https_proxy,https://127.0.0.1:8443/,,false",
    "https_proxy,https://sms.example/,http://proxy.example,false"
  })
  void aProxyVariableThatIsNotUsedIsNamed(
      String variable, String url, String proxy, boolean named) {
    Settings own =
        Settings.of(
                Map.of(
                    "gateway.eu.url",
                    Objects.toString(url, ""),
                    "gateway.eu.proxy",
                    Objects.toString(proxy, "")))
            .ofGateway("eu");
    assertThat(
            ProxyVariables.notice(Map.of(variable, "http://ann:s3cret@proxy.example"), own)
                .orElse(""))
        .matches(named ? variable + " is set, but [a-z :,]+ gateway.eu.proxy" : "");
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
}
