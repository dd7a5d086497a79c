package org.textspool.spool;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.util.BadInputException;
import org.textspool.util.Disk;
import org.textspool.util.Sha256;

/** The public part of a queue, where producers write. Looking here changes nothing. */
public record QueueFolder(Path folder) {
  private static final List<String> IGNORED_ENDINGS =
      List.of(".tmp", ".part", "~", ".lock", ".reason");
  private static final Set<String> IGNORED_NAMES = Set.of("thumbs.db", "desktop.ini");

  /** False for temporary files, locks, reason files and the litter of file managers. */
  public static boolean isMessageName(FileName name) {
    String lower = name.escaped().toLowerCase(Locale.ROOT);
    for (String ending : IGNORED_ENDINGS) {
      if (lower.endsWith(ending)) {
        return false;
      }
    }
    return !lower.startsWith(".") && !IGNORED_NAMES.contains(lower);
  }

  /**
   * The entries that are named as messages, and none if there is no such folder. The caller closes
   * it.
   */
  @SuppressWarnings("StreamResourceLeak") // Closing the result closes the listing.
  public Stream<FileName> names() throws IOException {
    return Files.isDirectory(folder)
        ? Files.list(folder).map(FileName::of).filter(QueueFolder::isMessageName)
        : Stream.empty();
  }

  /** Empty if the file is gone or is no regular file. */
  public Optional<FileVersion> version(FileName name) throws IOException {
    return FileVersion.of(name.in(folder));
  }

  /** Whether a producer has put {@code NAME.LOCK} beside the file, as smstools' users do. */
  public boolean isLocked(FileName name) {
    return Files.exists(new FileName(name.escaped() + ".LOCK").in(folder));
  }

  public static String cannotRead(IOException failure) {
    return "user %s cannot read it (%s): give that user or its group read access"
        .formatted(System.getProperty("user.name"), Disk.cause(failure));
  }

  /** Empty for a file that cannot be read. */
  public static String hashOf(Path path) throws IOException {
    try {
      return FileVersion.of(path).isEmpty() ? "" : Sha256.hex(read(path, MessageReader.MAX_BYTES));
    } catch (NoSuchFileException | AccessDeniedException e) {
      return "";
    }
  }

  /** Empty for a file that has gone, cannot be read, or makes no message. */
  public static Optional<Message> messageIn(Path file, MessageReader reader) {
    try {
      return Optional.of(
          reader.read(
              FileName.of(file).original().toString(), read(file, MessageReader.MAX_BYTES)));
    } catch (IOException | BadInputException e) {
      return Optional.empty();
    }
  }

  public byte[] read(FileName name, int limit) throws IOException {
    return read(name.in(folder), limit);
  }

  /** At most one byte more than the limit, which tells the caller that the file is over it. */
  public static byte[] read(Path file, int limit) throws IOException {
    try (var channel = Files.newByteChannel(file, NOFOLLOW_LINKS)) {
      ByteBuffer content = ByteBuffer.allocate((int) Math.min(channel.size(), limit + 1L));
      IOUtils.read(channel, content);
      return Arrays.copyOf(content.array(), content.position());
    }
  }
}
