package org.textspool.spool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.message.Message;

/**
 * One of the files that may hold the same message.
 *
 * @param id null while it has none, or none that is known
 * @param name what it is called in the queue, whatever its path is now
 */
public record Copy(
    @Nullable String id, FileName name, Path path, FileVersion version, Message message) {
  private static final String ANY_ID = new UUID(0, 0).toString();

  public static Copy of(ClaimedFile file, Message message) {
    Claim claim = file.claim();
    return new Copy(claim.id(), claim.name(), claim.path(), file.content().version(), message);
  }

  /** The same for a name and all its aliases. */
  public static long hashOf(FileName name) {
    return Ledger.keyOf(name.aliasFor(ANY_ID).escaped());
  }

  long textHash() {
    return Ledger.keyOf(message.text());
  }

  /** Zero if the file has gone. */
  long inode() throws IOException {
    try {
      return (Long) Files.getAttribute(path, "unix:ino");
    } catch (NoSuchFileException e) {
      return 0;
    }
  }
}
