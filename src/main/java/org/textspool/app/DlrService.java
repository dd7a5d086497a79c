package org.textspool.app;

import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOSupplier;
import org.textspool.hooks.DlrUrl;
import org.textspool.message.Message;
import org.textspool.settings.Settings;
import org.textspool.store.Database;
import org.textspool.store.DlrRequests;

/** Notes which calls a program that was written for Kannel wants, for the hooks to make. */
public record DlrService(
    Settings settings, IOSupplier<Database> database, Clock clock, Consumer<String> warn) {

  /**
   * Must come before the messages are queued, so that no event of theirs is missed.
   *
   * @param typed the recipients as the program wrote them, which is how it expects them back
   */
  public void expect(DlrUrl asked, List<String> typed, List<Message> messages, List<String> ids)
      throws IOException {
    String hook = asked.hookIn(settings).orElse(null);
    if (hook == null) {
      warn.accept(
          "A dlr-url at %s is not called: to allow it, add that to dlr-hosts"
              .formatted(asked.address()));
      return;
    }
    Map<String, String> urls = new HashMap<>();
    for (int i = 0; i < ids.size(); i++) {
      String address = messages.get(i).to().address();
      String written = typed.stream().filter(to -> spells(to, address)).findFirst().orElse(address);
      urls.put(ids.get(i), asked.templateFor(written));
    }
    Instant now = clock.instant();
    database
        .get()
        .change(
            Database.Durability.SYNCED,
            tx -> new DlrRequests(tx).add(hook, urls, asked.mask(), now));
  }

  /** The same digits, with or without a country code or zeros before them. */
  private static boolean spells(String typed, String address) {
    int start = 0;
    while (start < typed.length() && "+0".indexOf(typed.charAt(start)) >= 0) {
      start++;
    }
    return typed.length() - start > 6 && address.endsWith(typed.substring(start));
  }
}
