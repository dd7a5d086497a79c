package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.textspool.cli.InProcessServer;
import org.textspool.testing.Scene;

class HookApiTest extends Scene {
  @Test
  void theRoutesListResendClearAndRemove() throws Exception {
    queue.fill(2);
    drainer.set("hook.log.command", "sh -c 'exit 65'").run();
    Map<String, String> passwords = new HashMap<>();
    for (String role : List.of("reader", "operator")) {
      passwords.put(
          role, cli.run("user", "add", role, "--role", role, "--queue", queue).out().strip());
    }

    try (InProcessServer server = new InProcessServer(queue.root(), null)) {
      ApiClient api = new ApiClient(server.url(), passwords::get);
      assertThat(api.get("hooks/log?limit=1").getJsonArray("setAside")).hasSize(1);
      assertThat(api.post("hooks/log/resend", "{}").getInt("events")).isEqualTo(2);
      assertThat(api.post("hooks/log/clear", "{}").getInt("events")).isZero();
      assertThat(api.get("hooks").getJsonArray("hooks").getJsonObject(0).getInt("backlog"))
          .isEqualTo(2);
      assertThat(api.send("DELETE", "operator", "hooks/log", null).statusCode()).isEqualTo(200);
      assertThat(api.send("DELETE", "operator", "hooks/log", null).statusCode()).isEqualTo(404);
    }
  }
}
