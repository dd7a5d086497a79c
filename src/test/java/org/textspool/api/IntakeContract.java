package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.api.ApiClient.assertProblem;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.TestQueue;

/** The ways in, on every host. */
interface IntakeContract extends Host {
  @Test
  default void anArrayIsTakenWholeOrNotAtAll() throws Exception {
    String good = "{'to':'" + ANN + "','text':'a, ] b'}";
    assertThat(
            assertProblem(
                api().call("sender", "messages", "[" + good + ",{'to':'1','text':'x'}]"), 400))
        .contains("message 2");
    for (String body :
        List.of(
            "[]",
            "[" + good + ",]",
            "[" + good,
            "[" + good + "]]",
            "[" + (good + ",").repeat(1000) + good + "]",
            "[".repeat(50_000),
            "{'a':" + "[".repeat(50_000))) {
      assertProblem(api().call("sender", "messages", body), 400);
    }
    assertProblem(api().call("sender", "messages", TestQueue.json(ANN, "x".repeat(66_000))), 413);
    assertThat(queue().waiting()).isEmpty();

    assertThat(
            api()
                .post(
                    "messages", "[" + good + ",{'to':['" + ANN + "','" + BOB + "'],'text':'both'}]")
                .getJsonArray("messages"))
        .hasSize(3);
    assertThat(
            api().post("messages", "{'to':['1','" + BOB + "'],'text':'one'}").getJsonArray("bad"))
        .hasSize(1);
    assertThat(api().post("messages", good)).containsOnlyKeys("id", "to", "segments");
    sendAll();
    assertThat(gateway().texts())
        .containsExactlyInAnyOrder("a, ] b", "a, ] b", "both", "both", "one");
  }

  @Test
  default void aRepeatedKeyGivesTheFirstAnswerToItsOwnUserOnly() throws Exception {
    String message = TestQueue.json(ANN, "once");
    assertProblem(api().call("sender", "messages", "{}", "Idempotency-Key", "k"), 400);
    Callable<String> post =
        () -> api().call("sender", "messages", message, "Idempotency-Key", "k").body();
    ExecutorService threads = Executors.newFixedThreadPool(8);
    Set<String> answers = new HashSet<>();
    for (Future<String> answer : threads.invokeAll(Collections.nCopies(8, post))) {
      answers.add(answer.get());
    }
    threads.shutdown();
    sendAll();
    assertThat(answers)
        .containsExactly(
            api().call("sender", "messages", message, "Idempotency-Key", "\"k\"").body());
    assertProblem(
        api().call("sender", "messages", TestQueue.json(BOB, "other"), "Idempotency-Key", "k"),
        422);
    assertThat(gateway().texts()).containsExactly("once");
    assertThat(queue().waiting()).isEmpty();
    ApiClient.success(api().call("operator", "messages", message, "Idempotency-Key", "k"));
    assertThat(queue().waiting()).hasSize(1);
  }

  @Test
  default void aRetriedAlertPagesOnceAndItsResolutionAgain() throws Exception {
    set("recipients.oncall", ANN + "," + BOB);
    String firing =
        "{'groupKey':'g','alerts':[{'status':'firing','fingerprint':'f','startsAt':'t','labels':{'alertname':'DiskFull','instance':'db1'},'annotations':{'summary':'Disk"
            + " 90%'}}]}";
    ApiClient.success(api().call("sender", "alerts?to=oncall", firing));
    ApiClient.success(api().call("sender", "alerts?to=oncall", firing));
    ApiClient.success(
        api()
            .call(
                "sender",
                "alerts?to=" + ANN + "&template=%7Bstatus%7D+%7Blabels.instance%7D",
                firing.replace("firing", "resolved")));
    assertProblem(api().call("sender", "alerts", firing), 400);
    for (String wrong : List.of("expire-in=10m", "expires-in=soon", "priority=top")) {
      assertProblem(api().call("sender", "alerts?to=oncall&" + wrong, firing), 400);
    }
    assertProblem(api().call("sender", "alerts?to=oncall", "{}"), 400);
    assertProblem(api().call("sender", "alerts?to=oncall&template=%7Bstauts%7D", firing), 400);
    sendAll();
    assertThat(gateway().texts())
        .containsExactlyInAnyOrder(
            "FIRING DiskFull on db1: Disk 90%", "FIRING DiskFull on db1: Disk 90%", "RESOLVED db1");
  }

  @Test
  default void sendsmsTakesOnlyTheCredentialsInItsQuery() throws Exception {
    String route = "/cgi-bin/sendsms?to=" + ANN + "+" + BOB;
    String login = route + "&username=sender&password=" + api().passwords().apply("sender");
    for (String refused :
        List.of(
            route,
            route + "&user=sender&pass=wrong",
            route + "&user=reader&pass=" + api().passwords().apply("reader"))) {
      assertThat(api().call("operator", refused + "&text=no", null).body())
          .isEqualTo("Authorization failed for sendsms");
    }
    assertThat(api().send("HEAD", null, login + "&text=no", null).statusCode()).isEqualTo(405);
    for (String wrong : List.of("&text=%E9", "&text=a&coding=1", "&text=a&charset=nonsense", "")) {
      assertThat(api().call(null, login + wrong, null).statusCode()).as(wrong).isEqualTo(400);
    }
    for (String text :
        List.of(
            "caf%C3%A9&dlr-url=x", "caf%E9&charset=ISO-8859-1", "%00c%00a%00f%00%E9&coding=2")) {
      HttpResponse<String> answer = api().call(null, login + "&text=" + text, null);
      assertThat(answer.statusCode() + " " + answer.body())
          .isEqualTo("202 0: Accepted for delivery");
      for (String cookie : answer.headers().allValues("Set-Cookie")) {
        assertThat(api().call(null, "status", null, "Cookie", cookie.split(";")[0]).statusCode())
            .isEqualTo(401);
      }
    }
    sendAll();
    assertThat(gateway().texts()).hasSize(6).containsOnly("café");
    assertThat(gateway().requests()).extracting(FakeGateway.Seen::to).containsOnly(ANN, BOB);
  }

  @Test
  default void aWorkbookIsRead() throws Exception {
    Path workbook = Path.of("src/test/resources/workbooks/libreoffice.xlsx");
    assertThat(api().upload("imports/preview?text=%7Bname%7D+%7Btime%7D", workbook).toString())
        .contains("Zoë 9:00 AM", "Bob 2:20 PM");
  }
}
