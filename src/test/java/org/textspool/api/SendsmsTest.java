package org.textspool.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.textspool.app.Role;
import org.textspool.app.UseCases;
import org.textspool.cli.InProcessServer;
import org.textspool.message.Receipt;
import org.textspool.store.Receipts;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Scene;
import org.textspool.transport.Form;

/** Each request is one that Kannel 1.4.5 takes, with the text and the calls that it gives. */
class SendsmsTest extends Scene {
  @AutoClose final FakeGateway shop = new FakeGateway();
  private InProcessServer server;
  private String password;

  @BeforeEach
  void listen() throws Exception {
    password = new UseCases(drainer.wiring()).users().add("shop", Role.SENDER, "");
    server = new InProcessServer(queue.root(), null);
  }

  @AfterEach
  void stopListening() {
    server.close();
  }

  void set(String name, String value) {
    server.set(name, value);
    drainer.set(name, value);
  }

  @Test
  void aQueryIsReadAsKannelReadsIt() throws Exception {
    Map<String, String> texts =
        Map.of(
            "50%+off|{a}#b%zz+100%", "50% off|{a}#b%zz 100%",
            "café", "café",
            "%04%1f&charset=UCS-2BE&coding=2", "П",
            "%20%04&charset=ucs-2&coding=2", "Р",
            "a&coding=-1&mclass=x&validity=-1&dlr-url=http://app.test/{a}|?t=%d&dlr-mask=31", "a");
    for (String text : texts.keySet()) {
      assertThat(get("text=" + text)).as(text).contains(" 202 ", "0: Accepted for delivery");
    }
    drainer.run();
    assertThat(gateway.texts()).containsExactlyInAnyOrderElementsOf(texts.values());
    assertThat(send("GET /health/live?a=|", "", "")).contains(" 400 ");
    assertThat(send("GET /api/messages/a|b", "Authorization: Bearer " + password + "\r\n", ""))
        .containsPattern(" 40[03] ");
  }

  @Test
  void eachRequestOfAConnectionIsReadSoAndNoBodyIs() throws Exception {
    String line = "GET /cgi-bin/sendsms?user=shop&pass=" + password + "&to=" + ANN + "&text=";
    String post =
        "POST /cgi-bin/sendsms HTTP/1.1\r\n"
            + "Host: a\r\n"
            + "Content-Type: text/plain\r\n"
            + "Content-Length: 25\r\n"
            + "X-Kannel-Username: shop\r\nX-Kannel-Password: %s\r\nX-Kannel-To: %s\r\n\r\n"
                .formatted(password, ANN);
    String rest = " HTTP/1.1\r\nHost: a\r\n\r\n";
    try (Socket socket = new Socket("127.0.0.1", URI.create(server.url()).getPort())) {
      socket.setSoTimeout(30_000);
      Scanner answers = new Scanner(socket.getInputStream(), UTF_8);
      for (String request :
          List.of(
              line + "1%" + rest,
              post + "GET /cgi-bin/sendsms?a=%|",
              line + "%d0%b6".repeat(600) + "%|" + rest)) {
        socket.getOutputStream().write(request.getBytes(UTF_8));
        assertThat(answers.findWithinHorizon("Accepted for delivery", 0)).isNotNull();
      }
    }
    drainer.run();
    assertThat(gateway.texts())
        .containsExactlyInAnyOrder("1%", "GET /cgi-bin/sendsms?a=%|", "ж".repeat(600) + "%|");
  }

  @Test
  void aPostHasItsFieldsInHeadersOrInXml() throws Exception {
    String headers =
        "X-Kannel-Username: shop\r\nX-Kannel-Password: %s\r\nX-Kannel-To: %s  %s\r\n"
            .formatted(password, ANN, BOB);
    String xml =
        "<message><submit><da><number>%s</number></da><ud>é+%%41&amp;</ud><from><user>shop</user><pass>%s</pass></from></submit></message>"
            .formatted(ANN, password);
    assertThat(post("text/plain; charset=\"UTF-8\"\r\n" + headers, "é %41+")).contains(" 202 ");
    assertThat(post("text/xml\r\n", xml)).contains(" 202 ");
    assertThat(post("text/xml\r\n", "<!DOCTYPE message>" + xml)).contains(" 400 ");
    assertThat(post("text/plain\r\n", "no login")).contains(" 403 ");
    assertThat(post("application/octet-stream\r\n" + headers, "binary")).contains(" 400 ");
    assertThat(post("application/x-www-form-urlencoded\r\n" + headers, "text=a"))
        .contains("Invalid content-type");
    drainer.run();
    assertThat(gateway.texts()).containsExactlyInAnyOrder("é %41+", "é %41+", "é A&");
  }

  @Test
  void theTypesInTheMaskAreReportedAndOutlastARestart() throws Exception {
    set("dlr-hosts", shop.base().replace("http://", ""));
    set("receipt-poll", "1h");
    drainer.set("gateway", "android").set("username", "u").set("password", "p");
    gateway.answer(
        request ->
            request.body().contains("bad")
                ? FakeGateway.Response.of(400, "{\"message\":\"no\"}")
                : FakeGateway.Response.OK);
    String url =
        "&dlr-url=" + Form.escape(shop.base() + "/s3cret?t=%d&p=%p&P=%P&A=%A&n=%n&x=%x|%%2F&id=");
    get("text=a&from=Shop&dlr-mask=31" + url + "all");
    get("text=b&dlr-mask=2" + url + "quiet");
    get("text=bad&dlr-mask=3" + url + "bad");
    get("text=c");
    shop.answer(request -> FakeGateway.Response.of(503, ""));
    drainer.run();
    assertThat(shop.acceptedCount()).isZero();

    List<Receipt> receipts =
        queue.history("sent").stream()
            .map(sent -> Receipt.of(sent.getString("id"), "", Receipt.State.DELIVERED, ""))
            .toList();
    Receipts.store(
        drainer.wiring().openStore().database(),
        drainer.wiring().history(),
        "default",
        receipts,
        Instant.now());
    List<String> calls = new CopyOnWriteArrayList<>();
    shop.answer(
        request -> {
          calls.add(request.method() + " " + request.uri());
          return FakeGateway.Response.OK;
        });
    drainer.run();
    String call = "GET /s3cret?t=%s&p=%%2B12025550101&P=%s&A=%s&n=shop&x=%%25x%%7C%%2F&id=%s";
    assertThat(calls)
        .hasSize(3)
        .containsSubsequence(
            call.formatted(8, "Shop", "ACK%2F", "all"), call.formatted(1, "Shop", "", "all"))
        .anyMatch(one -> one.matches(".*t=16&.*A=NACK%2F.+id=bad"));
    assertThat(String.join("", drainer.news) + queue.history("sent")).doesNotContain("s3cret");
  }

  @Test
  void noOtherHostIsCalled() throws Exception {
    String query = "text=a&dlr-mask=31&dlr-url=";
    assertThat(get(query + shop.url())).contains(" 202 ");
    set("dlr-hosts", "app.test");
    assertThat(get(query + shop.url().replace("//", "//app.test@"))).contains(" 202 ");
    for (String wrong : List.of("x", "ftp://app.test/", "http://app.test%25n/")) {
      assertThat(get(query + wrong)).contains("DLR-URL field misformed, rejected");
    }
    drainer.run();
    assertThat(gateway.texts()).hasSize(2);
    assertThat(shop.requests()).isEmpty();
  }

  private String get(String fields) throws IOException {
    return send(
        "GET /cgi-bin/sendsms?user=shop&pass=" + password + "&to=" + ANN + "&" + fields, "", "");
  }

  private String post(String typeAndHeaders, String body) throws IOException {
    return send("POST /cgi-bin/sendsms", "Content-Type: " + typeAndHeaders, body);
  }

  private String send(String line, String headers, String body) throws IOException {
    try (Socket socket = new Socket("127.0.0.1", URI.create(server.url()).getPort())) {
      socket.setSoTimeout(30_000);
      String head =
          "%s HTTP/1.1\r\nHost: a\r\nConnection: close\r\n%sContent-Length: %d\r\n\r\n"
              .formatted(line, headers, body.getBytes(UTF_8).length);
      socket.getOutputStream().write((head + body).getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
