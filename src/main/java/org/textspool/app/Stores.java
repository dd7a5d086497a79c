package org.textspool.app;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.io.IOUtils;
import org.textspool.settings.Keys;
import org.textspool.settings.Settings;
import org.textspool.spool.QueueLayout;
import org.textspool.store.Store;
import org.textspool.util.Disk;

/** The databases that a process has open: one for each queue, shared by all its threads. */
public final class Stores implements Closeable {
  private final Map<QueueLayout, Store> open = new HashMap<>();
  private final ReadOnlyStores readOnly = new ReadOnlyStores();

  /** Creates the database of a queue that has never been used. */
  synchronized Store of(QueueLayout layout, Settings settings) throws IOException {
    Store store = open.get(layout);
    if (store == null) {
      store = open(layout, settings);
      open.put(layout, store);
    }
    return store;
  }

  /** See {@link Wiring#readStore}. */
  synchronized Store toRead(QueueLayout layout, Settings settings) throws IOException {
    return open.containsKey(layout) || ReadOnlyStores.isOwnAndUsed(layout)
        ? of(layout, settings)
        : readOnly.of(layout, settings);
  }

  @Override
  public synchronized void close() throws IOException {
    readOnly.close();
    IOUtils.close(open.values().toArray(Closeable[]::new));
    open.clear();
  }

  private static Store open(QueueLayout layout, Settings settings) throws IOException {
    boolean used = layout.hasKnownFormat();
    layout.prepare();
    Store store =
        settings.isSet(Keys.DATABASE)
            ? DatabaseSettings.store(settings, groupOf(layout))
            : Store.inFile(layout.database());
    try {
      if (!used) {
        store.create(store.isShared() ? groupOf(layout) : UUID.randomUUID().toString());
        layout.markAsUsed();
      }
      store.open();
      return store;
    } catch (IOException | RuntimeException e) {
      try (store) {
        throw e;
      }
    }
  }

  private static String groupOf(QueueLayout layout) throws IOException {
    if (!Files.exists(layout.groupMark())) {
      Disk.replace(layout.groupMark(), UUID.randomUUID() + "\n");
    }
    return Files.readString(layout.groupMark()).strip();
  }
}
