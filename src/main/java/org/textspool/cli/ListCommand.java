package org.textspool.cli;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.textspool.app.Wiring;
import org.textspool.index.Filter;
import org.textspool.index.Finder;
import org.textspool.index.Listing;
import org.textspool.settings.SettingsException;
import org.textspool.spool.MessageState;
import org.textspool.spool.QueueStore;
import org.textspool.spool.StoredMessage;
import org.textspool.util.BadInputException;

/** {@code list}, of the queue or of the history. */
final class ListCommand implements Command {
  @Override
  public Usage usage() {
    return Selection.addTo(
            Usage.onQueue("list", "List messages, and why they have not gone."),
            EnumSet.allOf(MessageState.class))
        .flag("sent", "Those that were sent, from the history.")
        .flag("events", "Every attempt and outcome, from the history.")
        .option("limit", "N", "How many to show; 0 for all. Default: 100.");
  }

  @Override
  public int run(Invocation call) throws IOException, BadInputException {
    Wiring wiring = call.wiring();
    Set<MessageState> states = Selection.states(call);
    boolean history = call.has("sent") || call.has("events");
    if (history && !states.isEmpty()) {
      throw new SettingsException(
          "--sent and --events read the history, so they take no other state");
    }
    Filter filter = Selection.filter(call, wiring);
    Console console = call.console();
    try (QueueStore store = wiring.store()) {
      Finder finder = call.finder(wiring, store);
      if (history) {
        Listing<JsonObject> events = finder.events(call.has("sent"), filter, call.limit(100));
        call.answer(
            json -> Finder.writeEvents(json, events), () -> print(console, events, Tables::events));
      } else {
        Listing<StoredMessage> items =
            finder.items(
                states.isEmpty() ? EnumSet.allOf(MessageState.class) : states,
                filter,
                call.limit(100));
        call.answer(
            json -> Finder.writeItems(json, items),
            () -> print(console, items, shown -> Tables.items(shown, wiring.time().now())));
      }
      return Exit.OK;
    }
  }

  private static <T> void print(
      Console console, Listing<T> listing, Function<List<T>, List<List<String>>> table) {
    if (listing.total() == 0) {
      console.say("None.");
      return;
    }
    console.table(table.apply(listing.shown()));
    if (listing.total() > listing.shown().size()) {
      console.say(
          "%d of %d; --limit 0 shows all.".formatted(listing.shown().size(), listing.total()));
    }
  }
}
