package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.textspool.cli.InProcessServer;
import org.textspool.testing.Scene;

class RecipientApiTest extends Scene {
  @Test
  void aReaderMayExportAndOnlyAnOperatorErase() throws Exception {
    Map<String, String> passwords = new HashMap<>();
    for (String role : List.of("sender", "reader", "operator")) {
      passwords.put(
          role, cli.run("user", "add", role, "--role", role, "--queue", queue).out().strip());
    }
    queue.add("hello", ANN);
    String route = "recipients/" + ANN;
    try (InProcessServer server = new InProcessServer(queue.root(), null)) {
      ApiClient api = new ApiClient(server.url(), passwords::get);

      assertThat(ApiClient.success(api.send("GET", "reader", route, null)))
          .isEqualTo(cli.run(on("export"), ANN).json());
      ApiClient.assertProblem(api.send("GET", "sender", route, null), 403);
      ApiClient.assertProblem(api.send("DELETE", "reader", route, null), 403);
      ApiClient.assertProblem(api.send("DELETE", "operator", "recipients/ann", null), 400);
      assertThat(queue.waiting()).hasSize(1);

      assertThat(ApiClient.success(api.send("DELETE", "operator", route, null)).getInt("unsent"))
          .isOne();
      assertThat(queue.waiting()).isEmpty();
      assertThat(api.get(route).getJsonArray("messages")).isEmpty();
    }
  }
}
