package org.textspool.schedule;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.StreamSupport;
import org.textspool.message.FileName;

/**
 * The files in a folder that some process has open for writing, as Linux shows them under {@code
 * /proc}. It shows only this machine's processes and, except to root, only this user's.
 */
final class OpenWriters {
  /** How long a finding that a file is open is believed. */
  private static final Duration BELIEVED = Duration.ofMillis(200);

  private final Path folder;
  private Set<FileName> open = Set.of();
  private Instant lookedAt = Instant.MIN;

  OpenWriters(Path folder) throws IOException {
    this.folder = folder.toRealPath();
  }

  /** One look serves for all files that had been written before it and were closed by then. */
  boolean hasOpen(FileName name, Instant written, Instant now) {
    if (lookedAt.isBefore(written.plus(BELIEVED))
        || (open.contains(name) && !now.isBefore(lookedAt.plus(BELIEVED)))) {
      open = look();
      lookedAt = now;
    }
    return open.contains(name);
  }

  private Set<FileName> look() {
    Set<FileName> found = new HashSet<>();
    for (Path process : entries(Path.of("/proc"), "[0-9]*")) {
      for (Path descriptor : entries(process.resolve("fd"), "*")) {
        writtenThrough(descriptor).ifPresent(found::add);
      }
    }
    return found;
  }

  private Optional<FileName> writtenThrough(Path descriptor) {
    try {
      Path file = Files.readSymbolicLink(descriptor);
      // The link's own mode is the one with which the file was opened.
      return folder.equals(file.getParent())
              && Files.getPosixFilePermissions(descriptor, NOFOLLOW_LINKS)
                  .contains(PosixFilePermission.OWNER_WRITE)
          ? Optional.of(FileName.of(file))
          : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** None for a process that has ended or is another user's. */
  private static List<Path> entries(Path folder, String glob) {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
      return StreamSupport.stream(entries.spliterator(), false).toList();
    } catch (IOException | DirectoryIteratorException e) {
      return List.of();
    }
  }
}
