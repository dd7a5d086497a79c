package org.textspool.spool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.message.TextFit;
import org.textspool.util.BadInputException;

/**
 * One of the files that may hold the same message.
 *
 * @param id null while it has none, or none that is known
 * @param name what it is called in the queue, whatever its path is now
 * @param written the text before it was made to fit, which settings do not change
 */
public record Copy(
    @Nullable String id,
    FileName name,
    Path path,
    FileVersion version,
    Message message,
    String written) {
  private static final String ANY_ID = new UUID(0, 0).toString();

  public Copy(@Nullable String id, FileName name, Path path, FileVersion version, Message message) {
    this(id, name, path, version, message, message.text());
  }

  public static Copy of(ClaimedFile file, Message message, MessageReader reader) {
    Claim claim = file.claim();
    return new Copy(claim.id(), claim.name(), claim.path(), file.content().version(), message)
        .writtenAs(file.bytes().array(), reader);
  }

  /** For a message that may have been made to fit since it was read from these bytes. */
  public Copy writtenAs(byte[] content, MessageReader reader) {
    if (message.dedupKey() == null || message.fit().equals(TextFit.NONE)) {
      return this;
    }
    try {
      return new Copy(
          id,
          name,
          path,
          version,
          message,
          reader.read(name.original().toString(), content).text());
    } catch (BadInputException e) {
      throw new IllegalArgumentException("the message is not from this file", e);
    }
  }

  /** The same for a name and all its aliases. */
  public static long hashOf(FileName name) {
    return Ledger.keyOf(name.aliasFor(ANY_ID).escaped());
  }

  long textHash() {
    return Ledger.keyOf(written);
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
