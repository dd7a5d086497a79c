package org.textspool.app;

import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.textspool.policy.QuietHours;
import org.textspool.search.EventStream;
import org.textspool.search.History;
import org.textspool.search.MessageFiles;
import org.textspool.search.Period;
import org.textspool.search.QuietUntil;
import org.textspool.search.Refresher;
import org.textspool.search.Search;
import org.textspool.settings.ReplyKeys;
import org.textspool.store.Store;
import org.textspool.util.BadInputException;

/** Builds what answers questions about a queue. */
public final class Searches {
  private Searches() {}

  public static Search of(Wiring wiring) throws IOException {
    Store store = wiring.readStore();
    return new Search(
        new Refresher(store, wiring.layout(), wiring.reader(), wiring.time().clock()),
        new MessageFiles(wiring.layout(), wiring.reader(), wiring.charset(), wiring.numbers()),
        new History(store.database()),
        wiring.time().clock());
  }

  /** Takes the options {@code since} and {@code until}. */
  public static EventStream events(Wiring wiring, Map<String, String> options)
      throws BadInputException {
    return new EventStream(
        Period.parse(options, Selection.zoneOf(wiring), wiring.time().now()),
        wiring.settings().isOn(ReplyKeys.HISTORY_REPLIES));
  }

  static QuietUntil quietUntil(Wiring wiring) {
    Instant now = wiring.time().now();
    Optional<QuietHours> hours = wiring.quietHours();
    return priority ->
        hours.map(quiet -> quiet.nextOpening(now, priority)).filter(now::isBefore).orElse(null);
  }
}
