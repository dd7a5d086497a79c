package org.textspool.group;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.textspool.spool.HookLock;
import org.textspool.util.Disk;

/**
 * A hook's lock in a group: a numbered file in the shared folder, in which its holder keeps writing
 * the time. A node takes over from a silent one by creating the next number, which only one can do.
 * It needs no database, so hooks go on while that is away, and on a server between executions.
 *
 * <p>A holder that was frozen learns of its successor before its next event. What it had in flight
 * may arrive twice, and a cursor that it stores late only repeats events.
 */
final class HookLease implements HookLock {
  private static final String PREFIX = "lease.";

  private final Path folder;
  private final Duration lease;
  private final Clock clock;
  private long mine;
  private Instant renewed = Instant.EPOCH;

  HookLease(Path folder, Duration lease, Clock clock) {
    this.folder = folder;
    this.lease = lease;
    this.clock = clock;
  }

  @Override
  public boolean hold() throws IOException {
    Instant now = clock.instant();
    if (mine > 0 && Duration.between(renewed, now).abs().compareTo(lease.dividedBy(8)) < 0) {
      return true;
    }
    long latest = latest();
    if (mine == 0 || mine != latest) {
      mine = (latest == 0 || hasLapsed(latest, now)) && takeAfter(latest) ? latest + 1 : 0;
    }
    if (mine > 0) {
      Disk.replace(file(mine), now.toString());
      renewed = now;
    }
    return mine > 0;
  }

  @Override
  public void release() throws IOException {
    long was = mine;
    mine = 0;
    if (was > 0 && was == latest()) {
      Disk.replace(file(was), Instant.EPOCH.toString());
    }
  }

  private boolean takeAfter(long lapsed) throws IOException {
    try {
      Files.createFile(file(lapsed + 1));
    } catch (FileAlreadyExistsException e) {
      return false;
    }
    Files.deleteIfExists(file(lapsed));
    return latest() == lapsed + 1;
  }

  private boolean hasLapsed(long number, Instant now) throws IOException {
    try {
      String written = Files.readString(file(number));
      Instant last =
          written.isEmpty()
              ? Files.getLastModifiedTime(file(number)).toInstant()
              : Instant.parse(written);
      return last.plus(lease).isBefore(now);
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  private long latest() throws IOException {
    return Disk.list(folder).stream()
        .map(file -> String.valueOf(file.getFileName()))
        .filter(name -> name.startsWith(PREFIX))
        .mapToLong(name -> Long.parseLong(name.substring(PREFIX.length())))
        .max()
        .orElse(0);
  }

  private Path file(long number) {
    return folder.resolve(PREFIX + number);
  }
}
