package org.textspool.spool;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.util.Disk;

/**
 * Takes a file out of the queue and returns it, so that it keeps its id and no other file gets it.
 */
record QueueMoves(Claims claims, Journal journal) {
  /** Empty if the file is gone or has changed. */
  Optional<ClaimedFile> claim(FileName name, FileVersion version) throws IOException {
    JournalEntry earlier = journal.waiting(name, version).orElse(null);
    Claim claim = move(name, earlier == null ? unusedIdIn(name) : earlier.id());
    if (claim == null) {
      return Optional.empty();
    }
    ClaimedFile file = null;
    try {
      file = read(claim, version, earlier);
    } finally {
      if (file == null) {
        putBack(claim);
      }
    }
    return Optional.ofNullable(file);
  }

  /**
   * Returns the file's name in the queue. Its entry always moves to a name before the file does, so
   * the file is never seen without it.
   */
  FileName putBack(Claim claim) throws IOException {
    JournalEntry entry = entryOf(claim);
    String id = entry == null ? claim.id() : entry.id();
    if (entry != null && !entry.name().equals(claim.name())) {
      journal.record(entry.named(claim.name()));
    }
    if (!claim.name().carriesOtherIdThan(id) && tryOwnName(claim)) {
      return claim.name();
    }
    FileName alias = claim.name().aliasFor(id);
    if (entry != null) {
      journal.record(entry.named(alias));
    }
    claims.putBackAs(claim, alias);
    return alias;
  }

  /** The claim has another id than the entry if another node's attempt came just before it. */
  private @Nullable JournalEntry entryOf(Claim claim) throws IOException {
    Optional<JournalEntry> own = journal.find(claim.id());
    FileVersion version = own.isPresent() ? null : FileVersion.of(claim.path()).orElse(null);
    return (version == null ? own : journal.waiting(claim.name(), version)).orElse(null);
  }

  private @Nullable String unusedIdIn(FileName name) throws IOException {
    String id = name.embeddedId().orElse(null);
    return id == null || journal.find(id).isPresent() ? null : id;
  }

  private @Nullable Claim move(FileName name, @Nullable String id) throws IOException {
    try {
      return claims.claim(name, id).orElse(null);
    } catch (IOException e) {
      claims.checkWritable();
      throw new UnusableFileException(
          "user %s cannot move it (%s): clear the folder's sticky bit or the file's lock"
              .formatted(System.getProperty("user.name"), Disk.cause(e)));
    }
  }

  /** Null unless it is the very file, with the very past, that the caller meant. */
  private @Nullable ClaimedFile read(
      Claim claim, FileVersion version, @Nullable JournalEntry earlier) throws IOException {
    // Another node may have tried the file, or a person retried it, between the look and the claim.
    if (!Objects.equals(earlier, journal.waiting(claim.name(), version).orElse(null))) {
      return null;
    }
    byte[] bytes;
    try {
      if (FileVersion.of(claim.path()).filter(version::equals).isEmpty()) {
        return null;
      }
      bytes = QueueFolder.read(claim.path(), MessageReader.MAX_BYTES);
    } catch (IOException e) {
      throw new UnusableFileException(QueueFolder.cannotRead(e));
    }
    Fingerprint content = Fingerprint.of(version, bytes);
    if (earlier != null && !earlier.content().equals(content)) {
      // It was changed in a way that its size and time do not show.
      journal.record(earlier.outdated());
      return null;
    }
    return new ClaimedFile(claim, ByteBuffer.wrap(bytes), content, earlier, null, null);
  }

  boolean tryOwnName(Claim claim) throws IOException {
    try {
      return claims.putBack(claim);
    } catch (FileSystemException e) {
      if (claims.isBackAlready(claim)) {
        throw e;
      }
      // No hard links on this file system, or none to this file.
      return false;
    }
  }
}
