package org.textspool.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.textspool.api.Backend;
import org.textspool.app.CallbackFactory;
import org.textspool.app.CallbackService;
import org.textspool.app.Stores;
import org.textspool.app.UseCases;
import org.textspool.app.Wiring;
import org.textspool.inbound.Callback;
import org.textspool.inbound.CallbackStore;
import org.textspool.job.Runs;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Message;
import org.textspool.message.Receipt;
import org.textspool.message.Recipient;
import org.textspool.settings.GatewayKeys;
import org.textspool.settings.Settings;
import org.textspool.spool.SpillFolder;
import org.textspool.testing.TwoWayKannel;
import org.textspool.transport.Request;
import org.textspool.transport.Signatures;
import org.textspool.transport.Submission;
import org.textspool.transport.Transport;
import org.textspool.transport.TransportFactory;

/** The routes of serve, with lists in place of the stores. */
class CallbacksTest {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final String ANN = "+447700900123";
  private static final String RECEIPT = "/receipt?id=m1&type=1&token=";

  @TempDir Path folder;
  private final Stores stores = new Stores();
  private final Map<String, String> settings = new ConcurrentHashMap<>();
  private final List<Receipt> receipts = new CopyOnWriteArrayList<>();
  private final List<IncomingMessage> incoming = new CopyOnWriteArrayList<>();
  private final AtomicInteger failuresLeft = new AtomicInteger();
  private JobStore jobs;
  private HttpListener listener;

  @BeforeEach
  void listen() throws IOException {
    settings.put("queue", folder.toString());
    Supplier<Wiring> wiring = () -> new Wiring(() -> Settings.of(settings), stores);
    jobs = JobStore.open(wiring.get());
    List<Object> services = new ArrayList<>();
    CallbackFactory factory = new CallbackFactory();
    CallbackStore lists = new CallbackStore(new SpillFolder(wiring.get().layout()), this::store);
    services.add(
        new CallbackService(
            gateway ->
                factory
                    .endpoint(wiring.get(), gateway)
                    .map(
                        real ->
                            new CallbackService.Endpoint(
                                real.reader(), real.settings(), lists, real.clock()))));
    services.addAll(Server.services(new Backend(wiring), jobs, new Runs()));
    listener =
        new HttpListener(
            HttpListener.addressOf("0"),
            HttpLimits.STATED,
            WebApp.of(new UseCases(wiring.get()).users(), services));
  }

  @AfterEach
  void stop() throws IOException {
    listener.close();
    jobs.close();
    stores.close();
  }

  private void store(Callback callback) throws IOException {
    if (failuresLeft.getAndDecrement() > 0) {
      throw new IOException("No space left on device");
    }
    receipts.addAll(callback.receipts());
    incoming.addAll(callback.messages());
  }

  private void gateway(String name, String type) {
    Map.of(
            "type",
            type,
            "url",
            "http://127.0.0.1:9",
            "username",
            "AC1",
            "from",
            "ACME",
            "password",
            "auth-token",
            "callback-secret",
            name + "-secret")
        .forEach((key, value) -> settings.put("gateway." + name + "." + key, value));
  }

  private HttpResponse<String> call(String path, String form, String... headers) throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(listener.url() + "callbacks/" + path));
    if (form != null) {
      request.header("Content-Type", Request.FORM).POST(HttpRequest.BodyPublishers.ofString(form));
    }
    return HTTP.send(
        (headers.length == 0 ? request : request.headers(headers)).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  @Test
  void aCallWithoutItsOwnGatewaysSecretOrOverTheLimitChangesNothing() throws Exception {
    gateway("main", "kannel");
    gateway("other", "kannel");
    assertThat(call("main" + RECEIPT, null).statusCode()).isEqualTo(403);
    assertThat(call("main" + RECEIPT + "other-secret", null).statusCode()).isEqualTo(403);
    assertThat(call("main/receipt?id=m1&type=1", "token=main-secret").statusCode()).isEqualTo(403);
    assertThat(call("none" + RECEIPT + "main-secret", null).statusCode()).isEqualTo(404);
    assertThat(call("main" + RECEIPT + "main-secret", "a".repeat(64 * 1024 + 1)).statusCode())
        .isEqualTo(413);
    assertThat(call("main/receipt?token=main-secret", null).statusCode()).isEqualTo(400);
    assertThat(receipts).isEmpty();

    assertThat(call("main" + RECEIPT + "main-secret", null).statusCode()).isEqualTo(200);
    settings.put("gateway.main.callback-secret", "");
    assertThat(call("main" + RECEIPT + "main-secret", null).statusCode()).isEqualTo(404);
    assertThat(call("main" + RECEIPT, null).statusCode()).isEqualTo(404);
    assertThat(receipts).hasSize(1);
  }

  @Test
  void aCallThatCannotBeStoredIsNotAcknowledged() throws Exception {
    gateway("main", "jasmin");
    failuresLeft.set(1);
    String path = "main/incoming?token=main-secret";
    HttpResponse<String> refused = call(path, "from=1&binary=041f&coding=%08");
    assertThat(refused.statusCode()).isEqualTo(503);
    assertThat(refused.body()).doesNotContain("ACK", "space");
    assertThat(call(path, "from=1&content=%04%1F%D8%3D%DE%00&coding=%08").body())
        .isEqualTo("ACK/Jasmin");
    assertThat(incoming).extracting(IncomingMessage::text).containsExactly("П😀");
  }

  @Test
  void twiliosSignatureIsCheckedAgainstThePublicUrlAndTheLatestToken() throws Exception {
    gateway("main", "twilio");
    Path token = Files.writeString(folder.resolve(".token"), "first");
    settings.remove("gateway.main.password");
    settings.put("gateway.main.password-file", token.toString());
    settings.put("public-url", "https://sms.example/behind/proxy");
    String path = "main/incoming?token=main-secret";
    byte[] signed =
        ("https://sms.example/behind/proxy/callbacks/" + path + "BodyHiFrom1").getBytes(UTF_8);
    String[] header = {
      "x-twilio-signature",
      Base64.getEncoder().encodeToString(Signatures.hmac("HmacSHA1", "second", signed))
    };
    assertThat(call(path, "From=1&Body=Hi", header).statusCode()).isEqualTo(403);
    Files.writeString(token, "second");
    HttpResponse<String> answer = call(path, "From=1&Body=Hi", header);
    assertThat(answer.body()).isEqualTo("<Response/>");
    assertThat(answer.headers().firstValue("Content-Type").orElseThrow()).startsWith("text/xml");
    assertThat(incoming).hasSize(1);
  }

  @Test
  @Tag("slow")
  void aRealKannelGivesReceiptsAndRepliesAndRepeatsACallThatFailed() throws Exception {
    try (TwoWayKannel kannel =
        new TwoWayKannel(Files.createDirectory(folder.resolve(".kannel")), listener.url())
            .raw()
            .start()) {
      settings.putAll(kannel.settings());
      failuresLeft.set(1);
      Map<String, String> texts =
          Map.of("short", "Hello", "long", "a".repeat(400), "unicode", "Привет 😀");
      try (Transport transport =
          TransportFactory.create("default", GatewayKeys.GATEWAY, Settings.of(settings), 1)) {
        texts.forEach(
            (id, text) ->
                transport.send(new Submission(id, Message.of(new Recipient(ANN), text), null)));
      }
      kannel.reply(ANN, "Grüße €5 & 1+1 {|}");
      kannel.replyInUcs2(ANN, "ПЊ 😀");
      kannel.replyPart(ANN, 42, 2, 3, "middle");
      await().until(() -> receipts.size() == 6 && incoming.size() == 3);

      assertThat(receipts)
          .filteredOn(receipt -> receipt.state() == Receipt.State.DELIVERED)
          .extracting(Receipt::id)
          .containsExactlyInAnyOrderElementsOf(texts.keySet());
      assertThat(incoming).extracting(IncomingMessage::from).containsOnly(ANN);
      assertThat(incoming)
          .extracting(IncomingMessage::text)
          .containsExactlyInAnyOrder("Grüße €5 & 1+1 {|}", "ПЊ 😀", "middle");
      assertThat(incoming)
          .extracting(IncomingMessage::part)
          .contains(new IncomingMessage.Part("2a", 2, 3));
      assertThat(kannel.awaitReceived(5))
          .hasSize(5)
          .extracting(TwoWayKannel.Sms::text)
          .contains("Hello", "Привет 😀");
    }
  }
}
