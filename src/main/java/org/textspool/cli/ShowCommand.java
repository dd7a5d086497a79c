package org.textspool.cli;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.List;
import org.textspool.app.Wiring;
import org.textspool.index.Finder;
import org.textspool.settings.Keys;
import org.textspool.settings.SettingsException;
import org.textspool.spool.QueueStore;
import org.textspool.spool.StoredMessage;
import org.textspool.util.JsonText;

/** {@code show}. */
final class ShowCommand implements Command {
  @Override
  public Usage usage() {
    return Usage.onQueue("show", "Show a message with its attempts and their replies.")
        .arguments("NAME", "1", "Its file name or id.")
        .settings(Keys.READING);
  }

  @Override
  public int run(Invocation call) throws IOException {
    Wiring wiring = call.wiring();
    try (QueueStore store = wiring.store()) {
      Finder.MessageTimeline timeline =
          call.finder(wiring, store).timeline(Selection.bareName(call.arguments().get(0)));
      if (timeline.isEmpty()) {
        throw new SettingsException("no message in the queue or its history has that name or id");
      }
      call.answer(timeline::writeTo, () -> print(timeline, call.console()));
      return Exit.OK;
    }
  }

  private static void print(Finder.MessageTimeline timeline, Console console) {
    for (StoredMessage item : timeline.items()) {
      JsonObject facts = JsonText.parse(JsonText.line(item::writeTo)).orElseThrow();
      console.table(
          facts.entrySet().stream()
              .map(
                  fact ->
                      List.of(
                          fact.getKey(),
                          facts.getString(fact.getKey(), fact.getValue().toString())))
              .toList());
      console.say("");
    }
    if (timeline.events().isEmpty()) {
      console.say("The history has no attempt.");
    } else {
      console.table(Tables.events(timeline.events()));
    }
  }
}
