package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.textspool.cli.InProcessServer;
import org.textspool.testing.Scene;

class EventsApiTest extends Scene {
  @Test
  void theRouteGivesTheSameLinesAndRefusesWhatItDoesNotKnow() throws Exception {
    queue.fill(2);
    drainer.run();
    String password =
        cli.run("user", "add", "reader", "--role", "reader", "--queue", queue).out().strip();
    try (InProcessServer server = new InProcessServer(queue.root(), null)) {
      ApiClient api = new ApiClient(server.url(), user -> password);
      assertThat(api.call("reader", "events?since=1h", null).body())
          .hasLineCount(2)
          .isEqualTo(cli.run(on("events")).out());
      assertThat(api.call("reader", "events?follow=true", null).statusCode()).isEqualTo(400);
      assertThat(api.call("reader", "events?since=soon", null).statusCode()).isEqualTo(400);
      assertThat(api.call(null, "events", null).statusCode()).isEqualTo(401);
    }
  }
}
