package org.textspool.schedule;

import com.carrotsearch.hppc.IntHashSet;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;

/** One pass through a folder's names, which remembers a hash of each. */
final class FolderPass implements Closeable {
  private final @Nullable DirectoryStream<Path> folder;
  private final Iterator<Path> entries;

  /** Two names with one hash only keep a removal from being noticed before its message's turn. */
  private final IntHashSet seen = new IntHashSet();

  private final long seed = ThreadLocalRandom.current().nextLong() | 1;
  private boolean over;

  @SuppressWarnings("StreamResourceLeak") // Open until the pass ends.
  FolderPass(Path path) throws IOException {
    folder = Files.isDirectory(path) ? Files.newDirectoryStream(path) : null;
    entries = folder == null ? Collections.emptyIterator() : folder.iterator();
  }

  /** Fewer than were asked for at the end. */
  List<FileName> next(int most) throws IOException {
    List<FileName> names = new ArrayList<>();
    try {
      while (names.size() < most && entries.hasNext()) {
        FileName name = FileName.of(entries.next());
        markSeen(name);
        names.add(name);
      }
      over = !entries.hasNext();
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    }
    return names;
  }

  boolean isOver() {
    return over;
  }

  int size() {
    return seen.size();
  }

  boolean hasSeen(FileName name) {
    return seen.contains(hashOf(name));
  }

  void markSeen(FileName name) {
    seen.add(hashOf(name));
  }

  @Override
  public void close() throws IOException {
    if (folder != null) {
      folder.close();
    }
  }

  /** Differs from pass to pass, and is not fooled by numbered names as a string's own hash is. */
  private int hashOf(FileName name) {
    long hash = seed;
    for (int i = 0; i < name.escaped().length(); i++) {
      hash = Long.rotateLeft((hash ^ name.escaped().charAt(i)) * 0x9E3779B97F4A7C15L, 29);
    }
    return Long.hashCode(hash);
  }
}
