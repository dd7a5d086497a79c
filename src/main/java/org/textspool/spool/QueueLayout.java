package org.textspool.spool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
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

  /** Holds a folder of claimed files for each node of a group. */
  public Path nodes() {
    return state("nodes");
  }

  public DeadLetterFolder failed() {
    return new DeadLetterFolder(root.resolve("failed"));
  }

  public DeadLetterFolder held() {
    return new DeadLetterFolder(root.resolve("held"));
  }

  /** Creates the state folder, closed to other users since it holds recipients and texts. */
  public void prepare() throws IOException {
    if (!Files.isDirectory(state())) {
      Files.createDirectories(
          state(),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
    String owner = Files.getOwner(state()).getName();
    if ("root".equals(System.getProperty("user.name")) && !owner.equals("root")) {
      throw new IOException(
          "%s belongs to user %s, who could not use files that root leaves there: run this as that user"
              .formatted(state(), owner));
    }
    Files.createDirectories(claimed());
  }

  /** From here on a queue without its database is a damaged one, and not a new one. */
  public void markAsUsed() throws IOException {
    markFormat(FORMAT);
  }

  public void markFormat(String format) throws IOException {
    Path draft = Files.writeString(state(".format.tmp"), format + "\n");
    Disk.sync(draft);
    Files.move(draft, state("format"), StandardCopyOption.ATOMIC_MOVE);
    for (Path changed : List.of(state(), root)) {
      Disk.sync(changed);
    }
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
}
