package org.textspool.cli;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.List;
import org.textspool.admin.Finder;
import org.textspool.admin.Item;
import org.textspool.config.Keys;
import org.textspool.config.SettingsException;
import org.textspool.config.Wiring;
import org.textspool.spool.JsonText;
import org.textspool.spool.Spool;

/** {@code show}. */
final class ShowCommand implements Command {
  @Override
  public Usage usage() {
    return Usage.onQueue("show", "Show a message with its attempts and their replies.")
        .arguments("NAME", "1", "Its file name or id.")
        .settings(Keys.READING);
  }

  @Override
  public int run(Call call) throws IOException {
    Wiring wiring = call.wiring();
    try (Spool spool = wiring.spool()) {
      Finder.Story story =
          call.finder(wiring, spool).story(Selection.bareName(call.arguments().get(0)));
      if (story.isEmpty()) {
        throw new SettingsException("no message in the queue or its history has that name or id");
      }
      call.answer(story::writeTo, () -> print(story, call.console()));
      return Exit.OK;
    }
  }

  private static void print(Finder.Story story, Console console) {
    for (Item item : story.items()) {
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
    if (story.events().isEmpty()) {
      console.say("The history has no attempt.");
    } else {
      console.table(Tables.events(story.events()));
    }
  }
}
