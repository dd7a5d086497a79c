package org.textspool.spool;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;

/**
 * Keeps sent files for a while, for producers that look for theirs there.
 *
 * <p>Guarantee: a file arrives by one rename, unchanged and under its producer's name. Its time
 * here counts from that rename, which the file system notes even for another user's file.
 */
public final class SentFolder {
  /** A sweep looks at every file, so it is made only so many times while one is kept. */
  private static final int SWEEPS = 24;

  private final Path folder;
  private final Duration keep;
  private Instant lastSweep = Instant.EPOCH;

  public SentFolder(QueueLayout layout, Duration keep) {
    this.folder = layout.root().resolve("sent");

    this.keep = keep;
  }

  /** For a command that may lack the settings of a run. Null unless a run has made the folder. */
  public static @Nullable SentFolder ifPresent(QueueLayout layout) {
    SentFolder sent = new SentFolder(layout, Duration.ZERO);
    return Files.isDirectory(sent.folder, NOFOLLOW_LINKS) ? sent : null;
  }

  /** Refuses a link, through which a producer could have files written and deleted elsewhere. */
  public void prepare() throws IOException {
    if (!Files.exists(folder, NOFOLLOW_LINKS)) {
      Files.createDirectories(folder);
    }
    if (!Files.isDirectory(folder, NOFOLLOW_LINKS) || !Files.isWritable(folder)) {
      throw new FileSystemException(
          folder.toString(),
          null,
          "keep-sent needs a folder here that it can write to, and no link");
    }
  }

  /** An earlier file of that name stays too, under an alias. */
  synchronized void put(Claim claim) throws IOException {
    prepare();
    FileName name = claim.name().original();
    if (Files.exists(name.in(folder), NOFOLLOW_LINKS)) {
      try {
        Files.move(
            name.in(folder), name.aliasFor(UUID.randomUUID().toString()).in(folder), ATOMIC_MOVE);
      } catch (NoSuchFileException e) {
        // Its producer has just collected it.
      }
    }
    Files.move(claim.path(), name.in(folder), ATOMIC_MOVE);
  }

  /** Deletes the files that have had their time, unless that was done a short while ago. */
  public void sweep(Instant now) throws IOException {
    if (Duration.between(lastSweep, now).abs().compareTo(keep.dividedBy(SWEEPS)) < 0) {
      return;
    }
    lastSweep = now;
    prepare();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        deleteIfOlder(file, "unix:ctime", now.minus(keep));
      }
    }
  }

  static boolean deleteIfOlder(Path file, String time, Instant limit) throws IOException {
    try {
      FileTime arrived = (FileTime) Files.getAttribute(file, time, NOFOLLOW_LINKS);
      return arrived.toInstant().isBefore(limit)
          && !Files.isDirectory(file, NOFOLLOW_LINKS)
          && Files.deleteIfExists(file);
    } catch (FileSystemException e) {
      // It has gone, or is not ours to delete. Neither is a reason to stop sending.
      return false;
    }
  }
}
