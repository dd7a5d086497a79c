package org.textspool.spool;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** What changes when a file is written to, and survives a rename. */
public record FileVersion(long size, long modifiedNanos) {
  /** Empty unless the path is a regular file: a link is not followed and a FIFO is not opened. */
  public static Optional<FileVersion> of(Path file) throws IOException {
    try {
      BasicFileAttributes found =
          Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
      return found.isRegularFile()
          ? Optional.of(
              new FileVersion(found.size(), found.lastModifiedTime().to(TimeUnit.NANOSECONDS)))
          : Optional.empty();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  public Instant modified() {
    return Instant.ofEpochSecond(0, modifiedNanos);
  }
}
