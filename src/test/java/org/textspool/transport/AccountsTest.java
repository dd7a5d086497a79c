package org.textspool.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.textspool.message.Message;
import org.textspool.message.Recipient;
import org.textspool.message.Schedule;
import org.textspool.message.SendResult;
import org.textspool.message.TextFit;
import org.textspool.settings.Settings;
import org.textspool.settings.SettingsException;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.TestQueue;

class AccountsTest {
  @TempDir Path folder;
  @AutoClose private final FakeGateway gateway = new FakeGateway();

  @Test
  void aTokenInAFileIsSentAndMasked() throws Exception {
    Path file = Files.writeString(folder.resolve("token"), "\uFEFFs3cret\r\n");
    gateway.answer(request -> Response.of(401, request.header("Authorization")));
    assertThat(
            Transports.sendOne(Map.of("url", gateway.url(), "token-file", file.toString()))
                .reason())
        .isEqualTo("HTTP 401: Bearer ***");
    assertThat(gateway.requests().get(0).header("Authorization")).isEqualTo("Bearer s3cret");
  }

  @Test
  void aPasswordInAFileServesABuiltInGateway() throws Exception {
    Path file = Files.writeString(folder.resolve("password"), "s3cret\n");
    Transports.sendOne(
        Map.of(
            "gateway",
            "kannel",
            "url",
            gateway.base(),
            "username",
            "ann",
            "password-file",
            file.toString()));
    assertThat(gateway.requests().get(0).fields()).containsEntry("password", "s3cret");
  }

  @ParameterizedTest
  @CsvSource({
    "'','',is empty",
    "' \n','',is empty",
    "'s3cret\nmore','',on one line",
    "s3cret,other,not both",
    ",'',readable"
  })
  void aCredentialsFileThatIsOfNoUseIsRefused(String content, String token, String cause)
      throws Exception {
    Path file = folder.resolve("token");
    if (content != null) {
      Files.writeString(file, content);
    }
    assertThatThrownBy(
            () ->
                Transports.create(
                    Map.of("url", gateway.url(), "token-file", file.toString(), "token", token)))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void theFilesToWatchAreThoseOfThatGateway() {
    Settings settings =
        Settings.of(
            Map.of(
                "token-file",
                "other",
                "gateway.eu.password-file",
                "p",
                "gateway.eu.token-file",
                "t",
                "gateway.eu.client-cert",
                "c",
                "gateway.eu.client-key",
                "k",
                "gateway.eu.ca-file",
                "a"));
    assertThat(TransportFactory.credentialFiles(settings.ofGateway("eu")))
        .map(Path::toString)
        .containsExactly("p", "t", "c", "k", "a");
  }

  @ParameterizedTest
  @CsvSource({"//,&user=sandbox&pass=hunter2", "//sandbox:hunter2@,''"})
  void anIdKeepsAUsernameFromTheUrlButNotItsPassword(String login, String query) {
    gateway.answer(request -> Response.of(200, "{\"id\":\"sandbox-hunter2-1\"}"));
    assertThat(Transports.sendOne(Map.of("url", gateway.template().replace("//", login) + query)))
        .isEqualTo(new SendResult.Accepted("sandbox-***-1", null));
  }

  @Test
  void aTwilioApiKeyNeedsTheAccountInTheUrl() {
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                "gateway",
                "twilio",
                "url",
                gateway.base(),
                "from",
                "Shop",
                "username",
                "SK01",
                "password",
                "s3cret"));
    assertThatThrownBy(() -> Transports.create(settings))
        .hasMessageContaining("API key")
        .hasMessageContaining("/Accounts/AC");
    settings.put("url", gateway.base() + "/2010-04-01/Accounts/AC02/Messages.json");
    Transports.sendOne(settings);
    assertThat(gateway.requests().get(0).uri()).contains("/AC02/");
    assertThat(gateway.requests().get(0).header("Authorization"))
        .isEqualTo("Basic U0swMTpzM2NyZXQ=");
  }

  @ParameterizedTest
  @CsvSource({
    "https://api.sms-gate.app,https://api.sms-gate.app/3rdparty/v1/messages",
    "https://sms.example/api/3rdparty/v1/,https://sms.example/api/3rdparty/v1/messages",
    "http://phone.example:8080?a=1,http://phone.example:8080/message?a=1"
  })
  void androidsPathFollowsFromItsAddress(String given, String used) {
    try (Transport transport = Transports.create(android(given))) {
      assertThat(transport.preview(Transports.HELLO)).startsWith("POST " + used + "\n");
    }
  }

  @Test
  void anExpiredAndroidTokenIsExplained() {
    gateway.answer(request -> Response.of(401, "{\"message\":\"Unauthorized\"}"));
    assertThat(Transports.sendOne(android(gateway.base())).reason())
        .contains("15 minutes", "token-file");
  }

  @Test
  void androidTakesAShortCodeOnlyWithItsCheckOff() {
    Message message = Message.of(new Recipient("5550"), "Hello");
    gateway.answer(request -> Response.of(202, "{\"id\":\"id-1\"}"));
    try (Transport checked = Transports.create(android(gateway.base()));
        Transport unchecked =
            Transports.create(android(gateway.base() + "/message?skipPhoneValidation=true"))) {
      assertThat(checked.refusal(message).orElseThrow()).contains("skipPhoneValidation=true");
      assertThat(unchecked.refusal(message)).isEmpty();
      assertThat(unchecked.send(new Submission("id-1", message, null)))
          .isInstanceOf(SendResult.Accepted.class);
      assertThat(gateway.requests().get(0).body()).contains("[\"5550\"]");
    }
  }

  @Test
  void aRefusedSenderIsOpenEvenIfTheMessageNamedIt() {
    gateway.answer(request -> Response.of(400, "{\"code\":21606}"));
    Message message =
        new Message(
            new Recipient(TestQueue.ANN),
            "Hello",
            "Own",
            false,
            Schedule.ANY_TIME,
            null,
            null,
            List.of(),
            Message.Options.NONE,
            TextFit.NONE);
    try (Transport transport =
        Transports.create(
            Map.of(
                "gateway",
                "twilio",
                "url",
                gateway.base(),
                "from",
                "Shop",
                "username",
                "AC01",
                "password",
                "s3cret"))) {
      assertThat(transport.send(new Submission("id-1", message, null)))
          .isInstanceOf(SendResult.Fatal.class);
    }
  }

  private static Map<String, String> android(String url) {
    return Map.of("gateway", "android", "url", url, "token", "s3cret", "device", "d1");
  }
}
