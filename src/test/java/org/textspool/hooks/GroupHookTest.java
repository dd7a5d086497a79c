package org.textspool.hooks;

import static org.awaitility.Awaitility.await;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.testing.Cli;
import org.textspool.testing.Postgres;
import org.textspool.testing.TestQueue;

@Tag("slow")
class GroupHookTest extends HookScene {
  @Test
  void anotherNodeTakesOverTheHookOfAFrozenOne() throws Exception {
    try (Postgres postgres = new Postgres()) {
      cli.set("TEXTSPOOL_DATABASE", postgres.url())
          .set("TEXTSPOOL_GROUP_LEASE", "3s")
          .set("TEXTSPOOL_HOOK_SHOP_URL", shop.url())
          .set("TEXTSPOOL_HOOK_SHOP_SECRET", SECRET);
      queue.add("first", TestQueue.ANN);
      Cli.Child frozen = start("--watch");
      await().until(() -> heard().contains("message.sent first"));
      frozen.signal("STOP");
      queue.fill(20);
      start("--watch");
      await()
          .until(
              () ->
                  heard().stream()
                          .filter(event -> event.startsWith("message.sent m"))
                          .distinct()
                          .count()
                      == 20);
    }
  }
}
