package org.textspool.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.message.Receipt.State.DELIVERED;
import static org.textspool.testing.TestQueue.ANN;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.events.Event;
import org.textspool.events.MessageEvent;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.message.Receipt;
import org.textspool.message.Recipient;
import org.textspool.search.Counters;

class ReceiptMatchingTest extends ReceiptScene {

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
}
