package org.textspool.app;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.textspool.events.ReplyHistory;
import org.textspool.format.Numbers;
import org.textspool.message.Reply;
import org.textspool.search.Page;
import org.textspool.settings.ReplyKeys;
import org.textspool.util.BadInputException;

/** Looks up the replies that the history has. */
public final class ReplySearch {
  private final Supplier<Wiring> settings;

  ReplySearch(Supplier<Wiring> settings) {
    this.settings = settings;
  }

  /** The sender is a number in any spelling, or a name as the gateway gave it; empty for all. */
  public ReplyHistory.Found list(String from, Page page) throws IOException {
    Wiring wiring = settings.get();
    ReplyHistory.Found found =
        new ReplyHistory(wiring.layout().state(), wiring.time().clock())
            .find(spellings(from.strip(), wiring.numbers()), page.offset(), page.limit());
    return wiring.settings().isOn(ReplyKeys.HISTORY_REPLIES)
        ? found
        : new ReplyHistory.Found(
            found.total(), found.replies().stream().map(Reply::withoutText).toList());
  }

  private static Set<String> spellings(String typed, Numbers numbers) {
    if (typed.isEmpty()) {
      return Set.of();
    }
    // A plus that was typed into a query arrives as a blank.
    Set<String> all = new HashSet<>(List.of(typed, "+" + typed.replaceAll("[\\h().-]", "")));
    try {
      all.add(numbers.parse(typed).address());
      return all;
    } catch (BadInputException noNumber) {
      return all;
    }
  }
}
