package org.textspool.util;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.stream.Stream;

/** The few file operations that the JDK has no single call for. */
public final class Disk {
  private static final long NEXT_TO_FULL = 1 << 20;

  private Disk() {}

  /** Makes a file's content, or the renames and deletions in a folder, survive a power cut. */
  public static void sync(Path fileOrFolder) throws IOException {
    try (FileChannel channel = FileChannel.open(fileOrFolder)) {
      channel.force(true);
    }
  }

  /** Readers see the old text or the new, never a part, and the new survives a power cut. */
  public static void replace(Path file, String text) throws IOException {
    Path draft = file.resolveSibling("." + file.getFileName() + ".tmp");
    sync(Files.writeString(draft, text));
    Files.move(draft, file, ATOMIC_MOVE);
    sync(file.toAbsolutePath().resolveSibling(""));
  }

  /** Whether there is too little space left to count on a write. False if that cannot be told. */
  public static boolean isFull(Path folder) {
    return folder.toFile().getTotalSpace() > 0 && folder.toFile().getUsableSpace() < NEXT_TO_FULL;
  }

  /** A folder's entries by name, and none if it does not exist. */
  public static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }

  /**
   * What a file keeps through a rename and a reboot, and no copy has: its inode's number and, since
   * those are used again, its time of birth where that is known.
   */
  public static String identity(Path path) throws IOException {
    Object birth = knowsBirths(path.toRealPath()) ? Files.getAttribute(path, "creationTime") : "";
    return Files.getAttribute(path, "unix:ino") + "/" + birth;
  }

  /**
   * For an unknown time of birth the JDK gives the time of change, or 0. A quick copy also has the
   * two equal, so then the folders above it decide.
   */
  private static boolean knowsBirths(Path path) throws IOException {
    Object device = Files.getAttribute(path, "unix:dev");
    for (Path each = path;
        each != null && device.equals(Files.getAttribute(each, "unix:dev"));
        each = each.getParent()) {
      BasicFileAttributes times = Files.readAttributes(each, BasicFileAttributes.class);
      if (!times.creationTime().equals(times.lastModifiedTime())) {
        return times.creationTime().toMillis() != 0;
      }
    }
    return false;
  }

  /** Whether two identities, as far as both are known, are those of two files. */
  public static boolean differ(String one, String other) {
    return !one.startsWith(other) && !other.startsWith(one);
  }

  /** The failure in words. The JDK leaves the commonest causes out of its messages. */
  public static String describe(IOException failure) {
    String path = failure instanceof FileSystemException e ? e.getFile() + ": " : "";
    return Printable.line(path + cause(failure));
  }

  /** As {@link #describe}, without the path. */
  public static String cause(IOException failure) {
    if (failure instanceof AccessDeniedException) {
      return "Permission denied";
    }
    if (failure instanceof NoSuchFileException) {
      return "No such file or directory";
    }
    if (failure instanceof FileAlreadyExistsException) {
      return "A file of that name is in the way";
    }
    String reason = failure instanceof FileSystemException e ? e.getReason() : failure.getMessage();
    return reason == null ? failure.getClass().getSimpleName() : reason;
  }
}
