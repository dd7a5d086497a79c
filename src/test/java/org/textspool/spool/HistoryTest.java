package org.textspool.spool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;

import jakarta.json.JsonObject;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.store.QueueSecret;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

class HistoryTest extends Scene {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLineSaysWhoGotWhatAndHasTheTextOnlyIfAsked(boolean withText) throws Exception {
    queue.put("a.json", TestQueue.json(ANN, "abc", "ref", "r1"));
    drainer.set("from", "Shop").set("history-text", String.valueOf(withText)).run();
    JsonObject line = queue.history("sent").get(0);
    assertThat(
            Stream.of("file", "id", "from", "to", "ref", "gatewayId", "textHash")
                .map(line::getString))
        .containsExactly(
            "a.json",
            gateway.requests().get(0).fields().get("id"),
            "Shop",
            ANN,
            "r1",
            "g1",
            drainer
                .wiring()
                .openStore()
                .database()
                .<String>read(
                    tx ->
                        QueueSecret.of(tx)
                            .hex(
                                "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad")));
    assertThat(line).containsKeys("time", "execution");
    assertThat(line.getString("text", null)).isEqualTo(withText ? "abc" : null);
  }

  @ParameterizedTest
  @CsvSource({"'',89d,2", "'',92d,1", "forever,999d,2", "off,1d,0"})
  void itIsKeptAsLongAsSet(String keep, String pause, int lines) throws Exception {
    drainer.set("history", keep);
    for (int run = 0; run < 2; run++) {
      queue.add("a", ANN);
      drainer.run();
      drainer.clock.advance(pause);
    }
    assertThat(queue.history("sent")).hasSize(lines);
  }
}
