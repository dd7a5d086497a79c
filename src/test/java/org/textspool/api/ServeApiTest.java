package org.textspool.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.api.ApiClient.assertProblem;
import static org.textspool.testing.TestQueue.ANN;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.textspool.cli.InProcessServer;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

class ServeApiTest extends Scene implements AccessContract, CallbackContract, IntakeContract {
  private final Map<String, String> passwords = new HashMap<>();
  private InProcessServer server;

  @BeforeEach
  void listen() throws Exception {
    for (String role : List.of("sender", "reader", "operator")) {
      passwords.put(
          role,
          cli.run("user", "add", role, "--role", role, "--queue", queue).expect(0).out().strip());
    }
    server = new InProcessServer(queue.root(), null);
  }

  @AfterEach
  void stopListening() {
    server.close();
  }

  @Override
  public ApiClient api() {
    return new ApiClient(server.url(), passwords::get);
  }

  @Override
  public TestQueue queue() {
    return queue;
  }

  @Override
  public FakeGateway gateway() {
    return gateway;
  }

  @Override
  public void sendAll() throws Exception {
    drainer.run();
  }

  @Override
  public void set(String name, String value) {
    server.set(name, value);
  }

  @Test
  void aPasswordIsABearerTokenIsNotStoredAndEndsWithItsUser() throws Exception {
    String[] bearer = {"Authorization", "Bearer " + passwords.get("reader")};
    assertThat(api().call(null, "status", null, bearer).statusCode()).isEqualTo(200);
    assertThat(queue.everythingStored()).doesNotContain(passwords.values());
    cli.run("user", "add", "reader", "--role", "operator", "--queue", queue).expect(2);
    cli.run("user", "add", "../a", "--role", "operator", "--queue", queue).expect(2);
    assertThat(cli.run("user", "list", "--queue", queue).out()).contains("sender    sender");
    for (String user : passwords.keySet()) {
      cli.run("user", "remove", user, "--queue", queue).expect(0);
    }
    assertProblem(api().call(null, "status", null, bearer), 401);
    assertThat(assertProblem(api().call("reader", "status", null), 401))
        .contains("textspool user add");
  }

  @Test
  void aFailureToStoreGets503AndIsNotRemembered() throws Exception {
    Path obstacle = Files.createFile(queue.root().resolve(".textspool/staging"));
    assertProblem(
        api().call("sender", "messages", TestQueue.json(ANN, "a"), "Idempotency-Key", "k"), 503);
    Files.delete(obstacle);
    ApiClient.success(
        api().call("sender", "messages", TestQueue.json(ANN, "a"), "Idempotency-Key", "k"));
    assertThat(queue.waiting()).hasSize(1);
  }

  @Test
  void whatIsTooLargeIsRefused() throws Exception {
    assertProblem(api().call("sender", "messages", "[" + " ".repeat(2 * 1024 * 1024)), 413);
    assertThat(
            answerTo("POST /api/messages HTTP/1.1\r\nHost: a\r\nContent-Length: 40000000\r\n\r\n"))
        .contains("413", "the body is over");
    assertThat(
            answerTo(
                "GET /health/live HTTP/1.1\r\nHost: a\r\nX: " + "x".repeat(33_000) + "\r\n\r\n"))
        .contains("400");
  }

  @Test
  void slowAndIdleClientsAreCutOff() throws Exception {
    server.close();
    server = new InProcessServer(queue.root(), Duration.ofMillis(300));
    String post =
        "POST /api/messages HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer "
            + passwords.get("sender")
            + "\r\nContent-Length: 99\r\n\r\n{";
    for (String unfinished : List.of("", "GET /health/live HTTP/1.1\r\nHo", post)) {
      assertThat(answerTo(unfinished)).isEmpty();
    }
  }

  @Test
  void aConnectionTooManyTakesThePlaceOfTheLongestIdle() throws Exception {
    server.close();
    server = new InProcessServer(queue.root(), Duration.ofMinutes(1));
    List<Socket> idle = new ArrayList<>();
    while (idle.size() < InProcessServer.FEW_CONNECTIONS) {
      idle.add(connect());
    }
    assertThat(answerTo("GET /health/live HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n"))
        .contains("UP");
    idle.get(0).setSoTimeout(20_000);
    assertThat(idle.get(0).getInputStream().read()).isEqualTo(-1);
    for (Socket socket : idle) {
      socket.close();
    }
  }

  @Test
  void deepJsonAndLongMembersAreRefusedByTheirLimits() throws Exception {
    for (int depth : List.of(150, 990, 20_000)) {
      String deep =
          "{'number':'" + ANN + "','reason':" + "[".repeat(depth) + "]".repeat(depth) + "}";
      for (String route : List.of("opt-outs", "preview", "messages/drop", "alerts?to=" + ANN)) {
        assertThat(assertProblem(api().call("operator", route, deep), 400)).contains("100 deep");
      }
      assertThat(
              api().call("operator", "opt-outs/import", "{'optOuts':[" + deep + "]}").statusCode())
          .isIn(200, 400);
    }
    String message = "{'to':'" + ANN + "','text':'a','ref':'" + "r".repeat(1001) + "'}";
    assertThat(assertProblem(api().call("sender", "messages", message), 400))
        .contains("ref", "1000 characters");
    assertThat(
            assertProblem(
                api()
                    .call(
                        "sender",
                        "alerts?to=" + ANN + "&template=" + "%7Bsummary%7D".repeat(200),
                        "{'alerts':[{}]}"),
                400))
        .contains("1000 characters");
    String row = "to,text\n" + ANN + ",";
    assertThat(assertProblem(api().call("operator", "imports", row + "x".repeat(1_100_000)), 400))
        .contains("line 2", "limit of 1048576 characters");
    assertThat(assertProblem(api().call("operator", "imports", row + "x,".repeat(17_000)), 400))
        .contains("16384 cells");
    assertThat(
            assertProblem(
                api()
                    .call(
                        "operator",
                        "imports?text=" + "%7Btext%7D".repeat(2000),
                        row + "x".repeat(900_000)),
                400))
        .contains("64 KiB");
    assertThat(queue.waiting()).isEmpty();
  }

  @Test
  void aCampaignIsReplacedListedAndTakenBack() throws Exception {
    String sheet = "to,text,sendAt\n" + ANN + ",a,2999-01-01 09:00Z\n";
    assertThat(
            api().post("imports/preview?replace=c", sheet).getJsonObject("result").getInt("added"))
        .isEqualTo(1);
    assertThat(api().post("imports?replace=c", sheet).getInt("added")).isEqualTo(1);
    assertThat(assertProblem(api().call("operator", "imports?replace=c", "to,text\n"), 409))
        .contains("yes=true");
    assertProblem(api().call("operator", "imports?replace=a/b", sheet), 400);
    assertThat(api().call("reader", "imports", null).body())
        .contains("\"name\":\"c\"", "\"scheduled\":1");
    assertThat(api().send("DELETE", "operator", "imports/c", null).body()).contains("\"done\":1");
    assertThat(queue.waiting()).isEmpty();
  }

  @Test
  void whatWouldFailIsRefusedAndAnOptOutIsTold() throws Exception {
    set("gateway", "main");
    set("gateway.main.url", gateway.url());
    set("gateway.main.max-segments", "1");
    String text = "x".repeat(161);
    assertThat(assertProblem(api().call("sender", "messages", TestQueue.json(ANN, text)), 400))
        .contains("max-segments is 1");
    assertThat(
            assertProblem(
                api()
                    .call("sender", "messages", "{'to':'" + ANN + "','text':'a','gateway':'mian'}"),
                400))
        .contains("no gateway is named 'mian'");
    assertThat(
            assertProblem(api().call("operator", "imports", "to,text\n" + ANN + "," + text), 400))
        .contains("line 2", "max-segments");
    String sendsms =
        "/cgi-bin/sendsms?user=sender&pass=" + passwords.get("sender") + "&to=" + ANN + "&text=";
    assertThat(api().call(null, sendsms + text, null).statusCode()).isEqualTo(400);
    assertThat(api().post("preview", TestQueue.json(ANN, text)).getBoolean("tooLong")).isTrue();
    assertThat(queue.waiting()).isEmpty();
    api().post("messages", "{'to':'" + ANN + "','cut':true,'text':'" + text + "'}");

    api().post("opt-outs", "{'number':'" + ANN + "'}");
    assertThat(api().post("messages", TestQueue.json(ANN, "a")).getBoolean("optedOut")).isTrue();
    assertThat(api().post("preview", TestQueue.json(ANN, "a")).getJsonArray("unsent")).hasSize(1);
    assertThat(api().call(null, sendsms + "a", null).body())
        .endsWith("Denied receivers are: " + ANN);
    set("opt-out", Files.writeString(folder.resolve("opt-outs"), "+1202555010*\n").toString());
    assertThat(api().post("messages", TestQueue.json(TestQueue.BOB, "a")).getBoolean("optedOut"))
        .isTrue();
  }

  @Test
  void aLocationHoldsBehindAProxyWithItsOwnHostAndPath() throws Exception {
    for (String route : List.of("messages", "messages/")) {
      HttpResponse<String> answer = api().call("sender", route, TestQueue.json(ANN, "a"));
      assertThat(
              URI.create("https://host.example/sms/api/" + route)
                  .resolve(answer.headers().firstValue("Location").orElseThrow()))
          .hasToString(
              "https://host.example/sms/api/messages/" + ApiClient.success(answer).getString("id"));
    }
  }

  private Socket connect() throws IOException {
    return new Socket("127.0.0.1", URI.create(server.url()).getPort());
  }

  /** All that comes until the server closes the connection. */
  private String answerTo(String request) throws IOException {
    try (Socket socket = connect()) {
      socket.setSoTimeout(20_000);
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
