package org.textspool.search;

import java.io.IOException;
import java.util.Set;
import org.textspool.store.Database;
import org.textspool.store.Store;

/** Brings the rows in line with the files before a look. */
public record Refresher(Store store) {
  /** A question that may take several transactions. */
  interface Look<T> {
    T at(Database rows) throws IOException;
  }

  <T> T look(Set<String> names, Look<T> look) throws IOException {
    return look.at(store.database());
  }
}
