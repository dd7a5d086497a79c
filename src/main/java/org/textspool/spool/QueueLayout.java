package org.textspool.spool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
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

  /** Exists until a restore has ended, and holds the hash of its backup. */
  public Path restoreMark() {
    return state("restoring");
  }

  /** Whether it has neither files nor records. A disk of its own has a {@code lost+found}. */
  public boolean isEmpty() throws IOException {
    return Disk.list(root).stream()
            .allMatch(path -> path.equals(state()) || path.endsWith("lost+found"))
        && !Files.exists(database())
        && StorePlace.inside(this).signOfUse().isEmpty();
  }

  /** Whether a message could be stored now. */
  public boolean hasRoom() {
    return Files.isWritable(root) && !Disk.isFull(root);
  }

  /** Creates the state folder, closed to other users since it holds recipients and texts. */
  public void prepare() throws IOException {
    if (!Files.isDirectory(state())) {
      Files.createDirectories(
          state(),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
    if (isRootInAnothersQueue()) {
      throw runAs(state(), Files.getOwner(state()).getName());
    }
    Files.createDirectories(claimed());
  }

  /**
   * Whether this user may write to the state folder. What root left there could lock its owner out.
   */
  public boolean isOwn() throws IOException {
    return Files.isWritable(state()) && !isRootInAnothersQueue();
  }

  /** Whoever creates the state folder owns it, so a command leaves that to the user who sends. */
  public void refuseToLockOutItsUser() throws IOException {
    if (Files.isDirectory(state())) {
      return;
    }
    PosixFileAttributes folder = Files.readAttributes(root, PosixFileAttributes.class);
    String user = System.getProperty("user.name");
    String owner = folder.owner().getName();
    // A user without a name, as in some containers, is known to Java as "?".
    if (!List.of("root", user).contains(owner) && !user.equals("?")) {
      throw runAs(root, owner);
    }
    if (user.equals("root")
        && !folder.group().getName().equals("root")
        && folder.permissions().contains(PosixFilePermission.GROUP_WRITE)) {
      throw new IOException(
          root
              + " is shared with a group, which could not use files that root leaves there: start"
              + " the sender first, or put 'sudo -u USER' before this command, with the user that"
              + " sends");
    }
  }

  private static IOException runAs(Path folder, String owner) {
    return new IOException(
        "%s belongs to user %s, who could not use files that %s leaves there: run this as that user, with 'sudo -u %2$s textspool ...'"
            .formatted(folder, owner, System.getProperty("user.name")));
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
    if (found.isEmpty() && Files.exists(restoreMark())) {
      throw new IOException(
          "a restore of this queue has not ended: if it was cut off, run it again");
    }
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
