package org.textspool.app;

import java.util.Locale;
import java.util.StringJoiner;
import org.textspool.search.IndexPlace;
import org.textspool.search.MessageIndex;
import org.textspool.search.Progress;
import org.textspool.search.QueueScan;
import org.textspool.settings.Keys;
import org.textspool.settings.MessageKeys;
import org.textspool.settings.Settings;
import org.textspool.spool.QueueStore;

/** Makes a queue's scan and index from its settings. */
final class Indexes {
  private Indexes() {}

  static QueueScan scan(Wiring wiring, QueueStore store) {
    return new QueueScan(store, wiring.reader(), wiring.time().clock());
  }

  static MessageIndex of(Wiring wiring, QueueStore store, Progress progress) {
    return new MessageIndex(place(wiring, store), scan(wiring, store), progress);
  }

  static IndexPlace place(Wiring wiring, QueueStore store) {
    Settings settings = wiring.settings();
    StringJoiner reading = new StringJoiner("\n").add(MessageKeys.lists(settings).toString());
    Keys.READING.forEach(
        key -> reading.add(settings.text(key).orElse("").strip().toLowerCase(Locale.ROOT)));
    return IndexPlace.of(store, reading.toString());
  }
}
