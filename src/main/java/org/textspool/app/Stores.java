package org.textspool.app;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.logging.Logger;
import org.apache.commons.io.IOUtils;
import org.textspool.format.FormatSettings;
import org.textspool.settings.Keys;
import org.textspool.settings.Settings;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.StorePlace;
import org.textspool.store.Store;
import org.textspool.upgrade.Upgrade;

/** The databases that a process has open: one for each queue, shared by all its threads. */
public final class Stores implements Closeable {

  private final boolean sends;
  private final Consumer<String> announce;
  private final Map<QueueLayout, Open> open = new HashMap<>();

  /** Those of other users' queues, and stand-ins for those of new queues. */
  private final Map<Looked, Store> readOnly = new HashMap<>();

  private boolean closed;

  private record Looked(QueueLayout layout, boolean used) {}

  private record Open(Store store, Optional<String> setting, StorePlace place) {}

  /** For a process that sends. It verifies a database, and moves it to where the settings say. */
  public Stores() {
    this(true, Logger.getLogger("textspool")::info);
  }

  /**
   * @param sends false for a command, which takes each database where it is
   * @param announce is told how an upgrade goes, and of a queue that turns out to be restored
   */
  public Stores(boolean sends, Consumer<String> announce) {
    this.sends = sends;
    this.announce = announce;
  }

  /** Creates the database of a queue that has never been used. */
  synchronized Store of(QueueLayout layout, Settings settings) throws IOException {
    if (closed) {
      throw new IOException("the database has been closed");
    }
    Optional<String> setting = settings.text(Keys.DATABASE);
    Open known = open.get(layout);
    // A server outlives changes of its settings, and other processes may move its database.
    if (known != null && known.setting().equals(setting) && known.place().isCurrent()) {
      return known.store();
    }
    close(layout);
    Store store = upgraded(layout, settings).open(sends, announce);
    open.put(layout, new Open(store, setting, StorePlace.of(layout)));
    return store;
  }

  /** See {@link Wiring#readStore}. */
  synchronized Store toRead(QueueLayout layout, Settings settings) throws IOException {

    // A state folder that this user cannot look into is not taken for an empty one.
    boolean used = !Files.notExists(layout.state("format")) || Files.exists(layout.database());
    if (open.containsKey(layout) || (used && layout.isOwn())) {
      return of(layout, settings);
    }
    Store store = readOnly.get(new Looked(layout, used));
    if (store == null) {
      store =
          used
              ? new StoreOpener(layout, new DatabaseSettings(settings)).readOnly()
              : Store.scratch();
      readOnly.put(new Looked(layout, used), store);
    }
    store.open();
    return store;
  }

  /** Brings the database back into the queue's folder, and returns the id that it had. */
  synchronized String leaveGroup(QueueLayout layout, Settings settings) throws IOException {
    close(layout);
    return upgraded(layout, settings).leave();
  }

  /** Runs the action while this process holds up no other writer of its queue. */
  public synchronized void betweenWrites(Runnable action) {
    open.values().stream()
        .findFirst()
        .ifPresentOrElse(only -> only.store().betweenWrites(action), action);
  }

  @Override
  public synchronized void close() throws IOException {
    IOUtils.close(readOnly.values().toArray(Closeable[]::new));
    readOnly.clear();
    closed = true;
    IOUtils.close(open.values().stream().map(Open::store).toArray(Closeable[]::new));
    open.clear();
  }

  private StoreOpener upgraded(QueueLayout layout, Settings settings) throws IOException {
    StoreOpener opener = new StoreOpener(layout, new DatabaseSettings(settings));
    if (layout.needsUpgrade()) {
      opener.upgrade(
          new Upgrade(layout, new FormatSettings(settings).reader(), Clock.systemUTC(), announce));
    }
    return opener;
  }

  private void close(QueueLayout layout) throws IOException {
    Open known = open.remove(layout);
    if (known != null) {
      known.store().close();
    }
  }
}
