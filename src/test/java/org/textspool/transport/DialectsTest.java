package org.textspool.transport;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.textspool.events.Event;
import org.textspool.message.Message;
import org.textspool.message.Recipient;
import org.textspool.message.Schedule;
import org.textspool.message.SendResult;
import org.textspool.message.TextFit;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;
import org.textspool.util.JsonText;

/** The built-in gateways and the manual's examples, over real HTTP, against their documents. */
class DialectsTest extends Scene {
  private static final String TEXT = "a+b & \"c\" ж";
  private static final String BASIC = "Basic dXNlci0xOnMzY3JldA==";

  @Test
  void twilioGetsAFormWithSeconds() throws Exception {
    FakeGateway.Seen request = requestTo("twilio");
    assertThat(request.uri()).isEqualTo("/2010-04-01/Accounts/user-1/Messages.json");
    assertThat(request.fields())
        .isEqualTo(
            Map.of("To", ANN, "From", "+12025550100", "Body", TEXT, "ValidityPeriod", "7200"));
    assertThat(request.header("Authorization")).isEqualTo(BASIC);
  }

  @Test
  void vonageGetsDigitsMillisecondsAndItsUnicodeSwitch() throws Exception {
    FakeGateway.Seen request = requestTo("vonage");
    assertThat(request.uri()).isEqualTo("/sms/json");
    assertThat(request.fields())
        .isEqualTo(
            Map.of(
                "to",
                "12025550101",
                "from",
                "12025550100",
                "text",
                TEXT,
                "type",
                "unicode",
                "message-class",
                "0",
                "ttl",
                "7200000",
                "client-ref",
                "id-1"));
    assertThat(request.header("Authorization")).isEqualTo(BASIC);
  }

  @Test
  void infobipGetsItsNestedJson() throws Exception {
    FakeGateway.Seen request = requestTo("infobip");
    assertThat(request.uri() + " " + request.header("Authorization"))
        .isEqualTo("/sms/3/messages App s3cret");
    assertThat(request.json())
        .isEqualTo(
            JsonText.parse(
                    """
                    {"messages":[{"sender":"+12025550100","destinations":[{"to":"12025550101","messageId":"id-1"}],
                    "content":{"text":"a+b & \\"c\\" ж"},"options":{"flash":true,"validityPeriod":{"amount":120,"timeUnit":"MINUTES"}}}]}\
                    """)
                .orElseThrow());
  }

  @Test
  void jasminGetsUnicodeAsHex() throws Exception {
    assertThat(requestTo("jasmin").fields())
        .containsEntry("coding", "8")
        .containsEntry("validity-period", "120")
        .containsEntry("to", ANN)
        .containsEntry("hex-content", HexFormat.of().formatHex(TEXT.getBytes(UTF_16BE)))
        .doesNotContainKey("content");
  }

  @Test
  void androidGetsOurId() throws Exception {
    assertThat(requestTo("android").json())
        .isEqualTo(
            JsonText.parse(
                    """
                    {"id":"id-1","phoneNumbers":["+12025550101"],"textMessage":{"text":"a+b & \\"c\\" ж"},"ttl":7200}\
                    """)
                .orElseThrow());
  }

  @Test
  void theManualsExamplesBuildTheirRequests() throws Exception {
    FakeGateway.Seen telnyx = requestTo("telnyx");
    assertThat(telnyx.uri() + " " + telnyx.header("Authorization"))
        .isEqualTo("/v2/messages Bearer s3cret");
    assertThat(telnyx.fields()).isEqualTo(Map.of("to", ANN, "from", "+12025550100", "text", TEXT));
    FakeGateway.Seen plivo = requestTo("plivo");
    assertThat(plivo.uri() + " " + plivo.header("Authorization"))
        .isEqualTo("/v1/Account/user-1/Message/ " + BASIC);
    assertThat(plivo.fields()).isEqualTo(Map.of("dst", ANN, "src", "+12025550100", "text", TEXT));
  }

  @ParameterizedTest
  @CsvFileSource(resources = "/replies.txt", delimiter = '|', quoteCharacter = '`')
  void eachReplyHasItsMeaning(String name, int status, String meaning, String kept, String body)
      throws Exception {
    gateway.answer(request -> Response.of(status, requireNonNullElse(body, "")));
    SendResult reply = send(name);
    String label =
        reply instanceof SendResult.Rejected rejected && rejected.aboutRecipient()
            ? "bad-number"
            : Event.of(reply).label();
    assertThat(label).isEqualTo(meaning);
    assertThat(reply.toString()).contains(kept).doesNotContain("s3cret");
  }

  @ParameterizedTest
  @CsvSource({
    "kannel,161,,max-messages",
    "jasmin,766,,long_content_max_parts",
    "vonage,919,,max-segments is 6",
    "twilio,1601,20,Twilio takes 1600"
  })
  void aTextOverALimitFailsUncut(String name, int length, String maxSegments, String cause)
      throws Exception {
    queue.put("long.json", TestQueue.json(ANN, "k".repeat(length)));
    settingsOf(name).forEach(drainer::set);
    drainer.set("max-segments", requireNonNullElse(maxSegments, "")).run();
    assertThat(queue.reasonOf("failed/long.json")).contains(cause);
    assertThat(gateway.requests()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "120|120",
        "Tue, 02 Mar 2027 09:30:00 GMT|60",
        "Tuesday, 02-Mar-27 09:30:00 GMT|60",
        "Tue Mar  2 09:30:00 2027|60",
        "soon|"
      })
  void retryAfterIsReadInEachForm(String header, Long seconds) {
    assertThat(RetryAfter.parse(header, null, Instant.parse("2027-03-02T09:29:00Z")))
        .isEqualTo(seconds == null ? null : Duration.ofSeconds(seconds));
  }

  private FakeGateway.Seen requestTo(String name) throws IOException {
    send(name);
    return gateway.requests().get(gateway.requests().size() - 1);
  }

  private SendResult send(String name) throws IOException {
    Message message =
        new Message(
            new Recipient(ANN),
            TEXT,
            null,
            true,
            Schedule.ANY_TIME,
            null,
            null,
            List.of(),
            Message.Options.NONE,
            TextFit.NONE);
    try (Transport transport = Transports.create(settingsOf(name))) {
      return transport.send(new Submission("id-1", message, Duration.ofHours(2)));
    }
  }

  /** A gateway with an example in the manual is configured by that example, but for its host. */
  private Map<String, String> settingsOf(String name) throws IOException {
    Map<String, String> configured = new HashMap<>(Map.of("url", gateway.base()));
    Matcher example =
        Pattern.compile("(?s)```properties\n# (?i:" + name + ")\\b(.*?)```")
            .matcher(Files.readString(Path.of("docs/gateways.md")));
    if (example.find()) {
      Properties settings = new Properties();
      settings.load(
          new StringReader("#" + example.group(1).replaceAll("https://[^/]+", gateway.base())));
      settings.forEach(
          (key, value) ->
              configured.put(key.toString().replace("textspool.", ""), value.toString()));
    } else if (!name.equals("plain")) {
      configured.put("gateway", name);
    }
    configured.put("from", "+12025550100");
    configured.putAll(
        name.matches("infobip|telnyx")
            ? Map.of("token", "s3cret")
            : Map.of("username", "user-1", "password", "s3cret"));
    return configured;
  }

  @Test
  void androidGetsThePriorityAndALoginThatDoesNotExpire() throws Exception {
    queue.put("a.json", "{\"to\":\"+12025550101\",\"text\":\"a\",\"priority\":\"high\"}");
    queue.put("b.json", "{\"to\":\"+12025550102\",\"text\":\"b\",\"priority\":\"low\"}");
    drainer
        .set("gateway", "android")
        .set("token", "expired")
        .set("username", "ann")
        .set("password", "pw")
        .run();
    assertThat(gateway.requests())
        .extracting(seen -> seen.json().getInt("priority") + " " + seen.header("Authorization"))
        .containsExactlyInAnyOrder("100 Basic YW5uOnB3", "-1 Basic YW5uOnB3");
  }
}
