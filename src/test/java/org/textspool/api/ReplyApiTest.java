package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;

import jakarta.json.JsonObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.textspool.cli.InProcessServer;
import org.textspool.message.IncomingMessage;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

class ReplyApiTest extends Scene {
  @Test
  void aReaderGetsTheRepliesToAMessageAndItsSenderDoesNot() throws Exception {
    Map<String, String> passwords = new HashMap<>();
    for (String role : List.of("sender", "reader", "operator")) {
      passwords.put(
          role, cli.run("user", "add", role, "--role", role, "--queue", queue).out().strip());
    }
    try (InProcessServer server = new InProcessServer(queue.root(), null)) {
      ApiClient api = new ApiClient(server.url(), passwords::get);
      String message = TestQueue.json(ANN, "Coming?", "ref", "1041");
      String id =
          ApiClient.success(api.send("POST", "sender", "messages", message)).getString("id");
      drainer.run();
      drainer
          .service()
          .replies()
          .store("default", List.of(IncomingMessage.of("1", ANN, "", "Yes", null)));

      JsonObject listed = api.get("replies?ref=1041&keyword=yes&since=1h");

      assertThat(listed).isEqualTo(cli.run(on("replies")).json());
      assertThat(listed.getValue("/replies/0/inReplyTo").asJsonObject().getString("id"))
          .isEqualTo(id);
      assertThat(api.get("replies?ref=1042").getInt("total")).isZero();
      assertThat(api.get("messages/" + id).get("replies")).isEqualTo(listed.get("replies"));
      assertThat(ApiClient.success(api.send("GET", "sender", "messages/" + id, null)))
          .containsKey("events")
          .doesNotContainKeys("replies", "conversation");
    }
  }
}
