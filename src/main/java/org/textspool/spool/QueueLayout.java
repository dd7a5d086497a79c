package org.textspool.spool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.textspool.util.Disk;

/** Where things are in a queue directory. */
public record QueueLayout(Path root) {
  private static final String FORMAT = "2";

  public Path state() {
    return root.resolve(".textspool");
  }

  public Path state(String name) {
    return state().resolve(name);
  }

  public Path database() {
    return state("textspool.db");
  }

  public Path claimed() {
    return state("claimed");
  }

  /** Exists while the queue belongs to a group, and holds its id in the group's database. */
  public Path groupMark() {
    return state("group");
  }

  /** Creates the state folder, closed to other users since it holds recipients and texts. */
  public void prepare() throws IOException {
    if (!Files.isDirectory(state())) {
      Files.createDirectories(
          state(),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
    if (isRootInAnothersQueue()) {
      throw new IOException(
          "%s belongs to user %s, who could not use files that root leaves there: run this as that user"
              .formatted(state(), Files.getOwner(state()).getName()));
    }
    Files.createDirectories(claimed());
  }

  /**
   * Whether this user may write to the state folder. What root left there could lock its owner out.
   */
  public boolean isOwn() throws IOException {
    return Files.isWritable(state()) && !isRootInAnothersQueue();
  }

  /** From here on a queue without its database is a damaged one, and not a new one. */
  public void markAsUsed() throws IOException {
    markFormat(FORMAT);
  }

  public void markFormat(String format) throws IOException {
    Disk.replace(state("format"), format + "\n");
    Disk.sync(root);
  }

  /** False for a queue that no run has touched. Refuses one that a later release wrote. */
  public boolean hasKnownFormat() throws IOException {
    if (needsUpgrade()) {
      throw new IOException(
          "an earlier release wrote this queue, and only user %s can upgrade it: run 'textspool status' as that user"
              .formatted(Files.getOwner(state()).getName()));
    }
    String found = format();
    if (!found.isEmpty() && !found.equals(FORMAT)) {
      throw new IOException(
          "%s has format %s, and this textspool reads format %s: upgrade textspool"
              .formatted(state(), found, FORMAT));
    }
    return !found.isEmpty();
  }

  /** Whether an earlier release wrote the queue, or its upgrade was cut off. */
  public boolean needsUpgrade() throws IOException {
    return format().matches("1|2-importing|2-clearing");
  }

  /** Empty for a queue that no run has touched. */
  public String format() throws IOException {
    try {
      return Files.readString(state("format")).strip();
    } catch (NoSuchFileException e) {
      return "";
    }
  }

  private boolean isRootInAnothersQueue() throws IOException {
    return "root".equals(System.getProperty("user.name"))
        && !Files.getOwner(state()).getName().equals("root");
  }
}
