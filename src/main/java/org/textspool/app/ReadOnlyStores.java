package org.textspool.app;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.textspool.settings.Settings;
import org.textspool.spool.QueueLayout;
import org.textspool.store.Store;

/** The databases of queues in which a process must create nothing: new ones, and other users'. */
final class ReadOnlyStores implements Closeable {
  private final Map<Place, Store> open = new HashMap<>();

  private record Place(QueueLayout layout, boolean used) {}

  /** What root left in another user's queue could lock that user out. */
  static boolean isOwnAndUsed(QueueLayout layout) throws IOException {
    return isUsed(layout)
        && Files.isWritable(layout.state())
        && (!"root".equals(System.getProperty("user.name"))
            || Files.getOwner(layout.state()).getName().equals("root"));
  }

  Store of(QueueLayout layout, Settings settings) throws IOException {
    Place place = new Place(layout, isUsed(layout));
    Store store = open.get(place);
    if (store == null) {
      store =
          place.used()
              ? new StoreOpener(layout, new DatabaseSettings(settings)).readOnly()
              : Store.scratch();
      open.put(place, store);
    }
    store.open();
    return store;
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(open.values().toArray(Closeable[]::new));
    open.clear();
  }

  /** A state folder that this user cannot look into is not taken for an empty one. */
  private static boolean isUsed(QueueLayout layout) {
    return !Files.notExists(layout.state("format")) || Files.exists(layout.database());
  }
}
