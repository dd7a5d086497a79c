package org.textspool.hooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.ManualPage;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;

/** Runs the hook and the receiver of docs/application.md from the page's own text. */
@Tag("slow")
class ReceiverGuideTest extends Scene {
  private static final int ORDERS = 30;

  private Path home;
  private int port;
  private Process shop;

  @AfterEach
  void endShop() throws InterruptedException {
    if (shop != null) {
      shop.destroyForcibly().waitFor();
    }
  }

  @Test
  void anApplicationOfAnotherUserLearnsEachOutcomeThroughKillsOfBothSides() throws Exception {
    port = Programs.freePort();
    home = Files.createDirectory(folder.resolve("shop"));
    Files.writeString(home.resolve("outcomes.py"), block("python"));
    Path config = Files.writeString(folder.resolve("textspool.properties"), block("properties"));
    Programs.run("chmod", "-R", "a+rwX", folder);
    Map<String, String> expected = placeOrders();
    Semaphore replies = new Semaphore(10);
    gateway.answer(
        request -> {
          replies.acquire();
          return request.text().startsWith("bad") ? Response.of(400, request.text()) : Response.OK;
        });

    startShop();
    Cli.Child first = start("--config", config, "--watch");
    await().ignoreExceptions().until(() -> outcomes().size() >= 5);
    endShop();
    replies.release(10);
    await().until(() -> gateway.requests().size() > 20);
    first.kill();
    assertThat(outcomes()).hasSizeLessThan(20);

    Cli.Child second = start("--config", config, "--watch");
    replies.release(1000);
    await().until(() -> gateway.requests().size() > ORDERS);
    startShop();
    await().untilAsserted(() -> assertThat(outcomes()).isEqualTo(expected));
    second.kill();
  }

  private Map<String, String> placeOrders() throws Exception {
    Map<String, String> expected = new HashMap<>();
    for (int i = 1; i <= ORDERS; i++) {
      boolean bad = i % 7 == 0;
      queue.add((bad ? "bad" : "good") + i, "+120255501%02d".formatted(i), "ref", "order-" + i);
      expected.put("order-" + i, bad ? "message.failed" : "message.sent");
    }
    return expected;
  }

  /** Only root can act as another user, so anyone else tests the rest. */
  private void startShop() throws Exception {
    List<String> command = new ArrayList<>();
    if (Programs.isRoot()) {
      command.addAll(
          List.of(
              Programs.require("setpriv").toString(),
              "--reuid=nobody",
              "--regid=nogroup",
              "--clear-groups"));
    }
    command.addAll(List.of(Programs.require("/usr/bin/python3").toString(), "outcomes.py"));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("shop.log").toFile());
    builder
        .environment()
        .put("SECRET", block("properties").replaceAll("(?s).*secret=(\\S+).*", "$1"));
    shop = builder.start();
    Programs.awaitPort(port);
  }

  private Map<String, String> outcomes() throws SQLException {
    Map<String, String> found = new HashMap<>();
    try (Connection db =
            DriverManager.getConnection(
                "jdbc:sqlite:" + home.resolve("shop.db") + "?busy_timeout=30000");
        ResultSet rows = db.createStatement().executeQuery("SELECT ref, type FROM outcome")) {
      while (rows.next()) {
        found.put(rows.getString(1), rows.getString(2));
      }
    }
    return found;
  }

  private String block(String language) throws IOException {
    return ManualPage.read("docs/application.md").with(Map.of("8025", port)).block(language);
  }
}
