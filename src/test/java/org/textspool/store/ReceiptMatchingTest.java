package org.textspool.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.message.Receipt.State.DELIVERED;
import static org.textspool.testing.TestQueue.ANN;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.events.Event;
import org.textspool.events.HistoryPolicy;
import org.textspool.events.MessageEvent;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.message.Receipt;
import org.textspool.message.Recipient;
import org.textspool.search.Counters;
import org.textspool.testing.TestClock;

class ReceiptMatchingTest {
  private static final String ANN = "+12025550101";
  private static final HistoryPolicy HISTORY = new HistoryPolicy(null, false);

  private final TestClock clock = new TestClock(Instant.parse("2027-01-15T23:59:59Z"));
  @AutoClose private Store store;

  Store newStore(Path folder, String queue) throws IOException {
    return Store.inFile(folder.resolve("textspool.db"));
  }

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    String queue = UUID.randomUUID().toString();
    store = newStore(folder, queue);
    store.create(queue);
  }

  @ParameterizedTest
  @CsvSource({"AB12cd,ab12CD", "000123,123", "7f,007F", "1A2B3C4D,439041101", "255,FF"})
  void anIdInAnotherSpellingMatchesBeforeOrAfterTheSend(String sentAs, String toldAs)
      throws IOException {
    receive(Receipt.of("", toldAs, DELIVERED, ""));
    assertThat(unmatched()).containsEntry("main", 1L);
    sendAs("a", sentAs, "Hello");
    assertThat(told()).containsExactly("a delivered");
    receive(Receipt.of("", toldAs, DELIVERED, ""));
    assertThat(unmatched()).isEmpty();
  }

  @Test
  void aReceiptThatFitsSeveralMessagesOrNoneIsCountedAndAnExactIdWins() throws IOException {
    sendAs("a", "abc", "Hello");
    sendAs("b", "ABC", "Hello");
    receive(Receipt.of("", "Abc", DELIVERED, ""));
    receive(Receipt.of("nobody", "", DELIVERED, ""));
    receive(Receipt.of("", "abc", DELIVERED, ""));
    assertThat(told()).containsExactly("a delivered");
    assertThat(unmatched()).containsEntry("main", 2L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Your code is 482913, Ann",
        "Your+code+is+482913%2C+Ann",
        "Your code is 48",
        "482913"
      })
  void aReceiptLosesWhatItQuotesOfTheText(String quoted) throws IOException {
    receive(Receipt.of("", "early", Receipt.State.UNDELIVERED, "absent: " + quoted));
    sendAs("a", "early", "Your code is 482913, Ann");
    sendAs("b", "late", "Your code is 482913, Ann");
    for (int repeat = 0; repeat < 2; repeat++) {
      receive(Receipt.of("", "late", Receipt.State.UNDELIVERED, "absent: " + quoted));
    }
    assertThat(events())
        .filteredOn(event -> event.kind() == Event.UNDELIVERED)
        .extracting(MessageEvent::reason)
        .containsExactly("absent: ***", "absent: ***");
    assertThat(number("SELECT count(*) FROM receipt WHERE reason <> ''")).isZero();
    assertThat(number("SELECT count(sketch) FROM delivery")).isZero();
  }

  private Map<String, Long> unmatched() throws IOException {
    return store.database().read(Counters::read).unmatchedReceipts();
  }

  private void sendAs(String id, String gatewayId, String text) throws IOException {
    MessageEvent.Content content =
        MessageEvent.Content.of(Message.of(new Recipient(ANN), text), null);
    MessageEvent event =
        MessageEvent.of(Event.SENT, clock.instant(), id, FileName.typed(id + ".json"), content)
            .through(new MessageEvent.Request(1, "main", gatewayId, true, null, false));
    change(tx -> new Events(tx, HISTORY).add(event));
  }

  private Database.Change receiving(Receipt receipt, HistoryPolicy policy) {
    return tx -> new Receipts(tx, policy).add("main", receipt, clock.instant());
  }

  private void receive(Receipt receipt) throws IOException {
    change(receiving(receipt, HISTORY));
  }

  private void change(Database.Change change) throws IOException {
    store.database().change(Database.Durability.LAZY, change);
  }

  private long number(String query) throws IOException {
    return store.database().read(tx -> tx.number(query));
  }

  private List<MessageEvent> events() throws IOException {
    return store.database().read(tx -> tx.query("SELECT * FROM event ORDER BY seq", Events::read));
  }

  private List<String> told() throws IOException {
    return events().stream()
        .filter(event -> event.kind() != Event.SENT)
        .map(event -> event.id() + " " + event.kind().label())
        .toList();
  }
}
