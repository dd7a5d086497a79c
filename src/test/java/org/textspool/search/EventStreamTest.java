package org.textspool.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.textspool.events.Event;
import org.textspool.events.MessageEvent;
import org.textspool.message.FileName;
import org.textspool.message.Reply;
import org.textspool.store.Database;
import org.textspool.store.Events;
import org.textspool.store.ReplyTable;
import org.textspool.testing.Scene;
import org.textspool.util.JsonText;

class EventStreamTest extends Scene {
  @Test
  void eventsAndRepliesComeOnceEachInTheOrderOfTimeHoweverManyThereAre() throws Exception {
    Database database = drainer.wiring().openStore().database();
    record(database, 0, 3000);
    EventStream stream =
        new EventStream(() -> database, new Period(Instant.ofEpochSecond(10), Instant.MAX), false);
    assertThat(drain(stream)).isEqualTo(IntStream.range(10, 3000).boxed().toList());
    record(database, 3000, 3004);
    assertThat(drain(stream)).containsExactly(3000, 3001, 3002, 3003);
    database.change(Database.Durability.LAZY, tx -> tx.update("DELETE FROM event"));
    record(database, 3004, 3006);
    assertThat(drain(stream)).containsExactly(3004, 3005);
  }

  /** At each second an event or a reply, and for a long while only replies. */
  private static void record(Database database, int from, int to) throws IOException {
    database.change(
        Database.Durability.LAZY,
        tx -> {
          for (int i = from; i < to; i++) {
            Instant time = Instant.ofEpochSecond(i);
            if (i % 5 == 0 || (i > 100 && i < 1200)) {
              new ReplyTable(tx)
                  .keep(
                      new Reply(
                          "" + i, ANN, BOB, "secret", time, "default", null, null, null, null,
                          null),
                      time);
            } else {
              Events.insert(
                  tx, MessageEvent.of(Event.HELD, time, "" + i, FileName.typed("a"), null));
            }
          }
        });
  }

  private static List<Integer> drain(EventStream stream) throws IOException {
    List<Integer> ids = new ArrayList<>();
    for (List<String> lines = stream.next(); !lines.isEmpty(); lines = stream.next()) {
      assertThat(lines).noneMatch(line -> line.contains("secret"));
      lines.forEach(
          line -> ids.add(Integer.valueOf(JsonText.parse(line).orElseThrow().getString("id"))));
    }
    return ids;
  }
}
