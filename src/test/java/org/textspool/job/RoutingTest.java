package org.textspool.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;

import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;

class RoutingTest extends Scene {
  @AutoClose private final FakeGateway other = new FakeGateway();

  @BeforeEach
  void nameTheOtherGateway() {
    drainer.set("gateway.other.url", other.url());
  }

  @Test
  void messagesGoByPrefixOrByTheNameThatTheyGive() throws Exception {
    queue.add("home", ANN);
    queue.add("abroad", "+447700900123");
    queue.put("named", "To: " + ANN + "\nProvider: Other\n\nnamed");
    queue.add("astray", ANN, "gateway", "nowhere");
    drainer.set("gateway.other.prefixes", "+44").set("token", "for-the-default-only").run();
    assertThat(gateway.texts()).containsExactly("home");
    assertThat(other.texts()).containsExactly("abroad", "named");
    assertThat(other.requests()).allMatch(request -> request.header("Authorization") == null);
    assertThat(queue.reasonOf("failed/astray.json")).contains("no gateway is named 'nowhere'");
  }

  @Test
  void aSlowGatewayDoesNotHoldUpAnother() throws Exception {
    queue.add("slow1", "+447700900123");
    queue.add("slow2", "+447700900123");
    queue.fill(10);
    drainer.set("gateway.other.prefixes", "+44").set("gateway.other.rate", "1/2s").run();
    assertThat(gateway.requests())
        .hasSize(10)
        .allMatch(request -> request.nanos() < other.requests().get(1).nanos());
  }

  @Test
  void theFallbackTakesOverFromAnUnreachableGateway() throws Exception {
    List<String> texts = queue.fill(10);
    Report report =
        drainer
            .set("url", "http://127.0.0.1:" + Programs.freePort())
            .set("fallback", "other")
            .run();
    assertThat(report.problem()).isNull();
    assertThat(other.texts()).containsExactlyInAnyOrderElementsOf(texts);
  }

  @Test
  void aMessageInDoubtNeverFailsOverEvenInALaterRun() throws Exception {
    queue.add("doubtful", ANN);
    queue.fill(5);
    gateway.answer(
        request ->
            gateway.requests().size() == 1 ? Response.CUT : Response.of(401, "account closed"));
    drainer.set("fallback", "other").run();
    drainer.clock.advance("1h");
    drainer.run();
    assertThat(other.texts()).hasSize(5).doesNotContain("doubtful");
    assertThat(queue.waiting()).containsExactly("doubtful.json");
  }
}
