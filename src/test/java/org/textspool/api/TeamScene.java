package org.textspool.api;

import static org.textspool.api.ApiClient.success;

import jakarta.json.JsonObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.textspool.app.Role;
import org.textspool.app.Users;
import org.textspool.cli.InProcessServer;
import org.textspool.settings.Keys;
import org.textspool.testing.Scene;

/** A server with an operator in each of two teams, two senders in one, and an operator of all. */
abstract class TeamScene extends Scene {
  final Map<String, String> passwords = new HashMap<>();
  InProcessServer server;
  ApiClient api;

  @BeforeEach
  void listen() throws Exception {
    Users users = drainer.service().users();
    passwords.put("root", users.add("root", Role.OPERATOR, ""));
    passwords.put("app", users.add("app", Role.SENDER, ""));
    for (String team : List.of("shop", "clinic")) {
      passwords.put(team, users.add(team, Role.OPERATOR, team));
    }
    for (String sender : List.of("till", "web")) {
      passwords.put(sender, users.add(sender, Role.SENDER, "shop"));
    }
    server =
        new InProcessServer(
            queue.root(), null, drainer.wiring().settings().text(Keys.DATABASE).orElse(""));
    api = new ApiClient(server.url(), passwords::get);
  }

  @AfterEach
  void stopListening() {
    server.close();
  }

  /** Returns the id. Further members are written with single quotes, each after a comma. */
  String post(String user, String to, String text, String more) throws Exception {
    String body = "{'to': '%s', 'text': '%s'%s}".formatted(to, text, more);
    return success(api.call(user, "messages", body)).getString("id");
  }

  JsonObject get(String user, String route) throws Exception {
    return success(api.call(user, route, null));
  }

  int total(String user, String route) throws Exception {
    return get(user, route).getInt("total");
  }
}
