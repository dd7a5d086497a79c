package org.textspool.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Receipt;

/** One gateway with callbacks on, and calls to it with no server between. */
record Calls(Map<String, String> settings) {
  static final String SECRET = "cb-Secret_1";
  static final String TOKEN = "token=" + SECRET;
  static final String RECEIPT_URL = "https://sms.example/callbacks/default/receipt?" + TOKEN;
  static final Instant NOW = Instant.ofEpochSecond(1_800_000_000);

  /** The settings are names and values in turn. */
  static Calls of(String gateway, String... more) {
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                "gateway", gateway,
                "url", "http://127.0.0.1:9",
                "username", "AC-user",
                "password", "test-token",
                "from", "+12025550100",
                "public-url", "https://sms.example/",
                "callback-secret", SECRET));
    if (gateway.equals("infobip")) {
      settings.put("token", "api-key");
    }
    return new Calls(settings).with(more);
  }

  Calls with(String... more) {
    Map<String, String> changed = new HashMap<>(settings);
    changed.putAll(pairs(more));
    return new Calls(changed);
  }

  static Map<String, String> pairs(String... namesAndValues) {
    Map<String, String> map = new HashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      map.put(namesAndValues[i], namesAndValues[i + 1]);
    }
    return map;
  }

  Transport transport() {
    return Transports.create(settings);
  }

  Callbacks callbacks() {
    return transport().callbacks().orElseThrow();
  }

  /** Single quotes in the body become double ones. */
  Call admit(String query, String body, String... headers) throws Exception {
    return callbacks()
        .admit(
            head("https://sms.example/callbacks/default/receipt", query, headers),
            new ByteArrayInputStream(body.replace('\'', '"').getBytes(UTF_8)));
  }

  List<Receipt> receipts(String query, String body) throws Exception {
    return callbacks().receipts(admit(TOKEN + "&" + query, body));
  }

  Receipt receipt(String query, String body) throws Exception {
    List<Receipt> receipts = receipts(query, body);
    assertThat(receipts).hasSize(1);
    return receipts.get(0);
  }

  IncomingMessage incoming(String query, String body) throws Exception {
    List<IncomingMessage> messages = callbacks().incoming(admit(TOKEN + "&" + query, body));
    assertThat(messages).hasSize(1);
    return messages.get(0);
  }

  static Call.Head head(String url, String query, String... headers) {
    return new Call.Head(url, query, name -> pairs(headers).getOrDefault(name, ""), NOW);
  }
}
