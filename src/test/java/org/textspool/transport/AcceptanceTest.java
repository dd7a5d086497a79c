package org.textspool.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.message.Message;
import org.textspool.message.Recipient;
import org.textspool.message.SendResult;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.TestQueue;

class AcceptanceTest {
  private static final String TEXT = "Zoë, your HIV test failed & \"Müller\" has code 482913. 检查结果";

  @AutoClose private final FakeGateway gateway = new FakeGateway();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<!DOCTYPE html><html><body>Sign in</body></html>",
        "<!-- proxy --><HTML><title>Wi-Fi</title>",
        "{\"success\": false}",
        "{\"ok\":false,\"id\":\"r1\"}",
        "{\"error\":\"no credit\"}",
        "{\"errors\":[{\"code\":7}]}",
        "{\"status\":\"FAILED\"}",
        "{\"code\":401}",
        "[{\"status\":\"error\"}]",
        "{\"data\":{\"error_code\":12}}",
        "{\"message\":\"Invalid API key\"}",
        "ERR 12",
        "ERROR:14",
        "Authentication failed",
        "status=error&code=3",
        "<r><success>false</success></r>",
        "<r><error>5</error></r>",
        "ok=false"
      })
  void aPageOrAnErrorIsNoAcceptance(String body) {
    assertThat(send(200, body, Map.of()))
        .isInstanceOfSatisfying(
            SendResult.InDoubt.class,
            doubt -> {
              assertThat(doubt.needsRule()).isTrue();
              assertThat(doubt.reason()).contains("when-accepted");
            });
    assertThat(send(200, body, Map.of("when-accepted", "200")))
        .isInstanceOf(SendResult.Accepted.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "OK",
        "<b>OK</b>",
        "12345",
        "Sent, no errors",
        "id=7&error=0",
        "id=7&error=",
        "Sent: 1, failed: 0",
        "<r><id>7</id><error/></r>",
        "<r><id>7</id><error></error><errorCode>0</errorCode></r>",
        "{\"success\":true,\"error\":null,\"errors\":[]}",
        "{\"status\":0,\"error_code\":\"000\",\"failed\":0}",
        "{\"error\":{\"code\":0,\"description\":\"No error\"}}",
        "{\"message\":\"Zoë, your HIV test failed\"}",
        "Sent: your+HIV+test+failed"
      })
  void anyOtherShortReplyIsOne(String body) {
    assertThat(send(200, body, Map.of())).isInstanceOf(SendResult.Accepted.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        TEXT,
        "Zo%C3%AB%2C+your+HIV+test+failed+%26+%22M%C3%BCller%22",
        "Zo%25C3%25AB%252C%2520your%2520HIV",
        "Zo\\u00eb, your HIV test failed \\u0026 \\\"M\\u00fcller\\\" has",
        "Zo&euml;, your HIV test failed &amp; &quot;M&#252;ller",
        "has code 4829",
        "482913",
        "hiv",
        "MULLER",
        "检查",
        "\\u68c0\\u67e5",
        "005a006f00eb002c00200079006f00750072"
      })
  void anEchoIsRemoved(String echo) {
    assertThat(send(400, "bad text 21617 [" + echo + "]", Map.of()).reason())
        .isEqualTo("HTTP 400: bad text 21617 [***" + (echo.endsWith("%22") ? "\"]" : "]"));
    assertThat(((SendResult.Accepted) send(200, "OK " + echo, Map.of())).reply())
        .matches("OK \\*{3}\"?");
  }

  @Test
  void aReasonThatQuotesNothingStaysAsItCame() {
    assertThat(send(400, "your number has failed: a%20b", Map.of()).reason())
        .isEqualTo("HTTP 400: your number has failed: a%20b");
  }

  private SendResult send(int status, String body, Map<String, String> more) {
    gateway.answer(
        request -> Response.of(status, body).with("Content-Type", "text/html; charset=utf-8"));
    Map<String, String> settings = new HashMap<>(more);
    settings.put("url", gateway.url());
    try (Transport transport = Transports.create(settings)) {
      return transport.send(
          new Submission("id-1", Message.of(new Recipient(TestQueue.ANN), TEXT), null));
    }
  }
}
