package org.textspool.search;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.spool.Attempts;
import org.textspool.spool.Claim;
import org.textspool.spool.Claims;
import org.textspool.spool.DeadLetterFolder;
import org.textspool.spool.FileVersion;
import org.textspool.spool.JournalEntry;
import org.textspool.spool.JournalSnapshot;
import org.textspool.spool.JournalView;
import org.textspool.spool.MessageState;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.QueueStore;
import org.textspool.spool.ReasonFile;
import org.textspool.spool.RetryRequests;
import org.textspool.spool.StoredMessage;
import org.textspool.util.BadInputException;

/** The plain scan: looks at every message of a queue. It takes no lock and changes nothing. */
public record QueueScan(QueueStore store, MessageReader reader, Clock clock) {
  private record Content(@Nullable Message message, String fault) {}

  /** Returns true to end the walk. */
  interface Visitor {
    boolean visit(FileName name, BasicFileAttributes attributes) throws IOException;
  }

  public void forEach(Set<MessageState> states, Consumer<StoredMessage> action) throws IOException {
    if (Folder.QUEUE.holdsAnyOf(states)) {
      anyUnsent(
          item -> {
            if (states.contains(item.state())) {
              action.accept(item);
            }
            return false;
          });
    } else if (states.contains(MessageState.SENDING) && !claimedIds().isEmpty()) {
      try (JournalView journal = journal()) {
        claimed(journal).forEach(action);
      }
    }
    for (Folder folder : List.of(Folder.FAILED, Folder.HELD)) {
      if (folder.holdsAnyOf(states)) {
        walk(
            folder,
            (name, attributes) -> {
              read(folder, name, versionOf(attributes), null).ifPresent(action);
              return false;
            });
      }
    }
  }

  /** Reads no further than the first message that passes the test. */
  public boolean anyUnsent(Predicate<StoredMessage> test) throws IOException {
    try (JournalView journal = journal()) {
      Set<String> claimed = claimedIds();
      return claimed(journal).stream().anyMatch(test)
          || walk(
              Folder.QUEUE,
              (name, attributes) -> {
                FileVersion version = versionOf(attributes);
                JournalEntry entry = journal.waiting(name, version).orElse(null);
                // A file on its way back to the queue is in both places for a moment.
                return (entry == null || !claimed.contains(entry.id()))
                    && read(Folder.QUEUE, name, version, entry)
                        .map(item -> item.at(clock.instant()))
                        .filter(test)
                        .isPresent();
              });
    }
  }

  /** Whether no file waits in the queue's folder. Opens none. */
  boolean isEmpty() throws IOException {
    return !walk(Folder.QUEUE, (name, attributes) -> true);
  }

  JournalView journal() throws IOException {
    return new RetryRequests(store.layout()).appliedTo(store);
  }

  static JournalView noJournal() {
    return new JournalSnapshot(List.of(), null);
  }

  Set<String> claimedIds() throws IOException {
    return claims().stream().map(Claim::id).collect(Collectors.toSet());
  }

  List<StoredMessage> claimed(JournalView journal) throws IOException {
    List<StoredMessage> sending = new ArrayList<>();
    for (Claim claim : claims()) {
      JournalEntry entry = journal.find(claim.id()).orElse(null);
      FileVersion version = FileVersion.of(claim.path()).orElse(null);
      Content content = content(claim.path(), claim.name());
      if (version != null
          && content != null
          && (entry == null || entry.last().result() != Event.SENT)) {
        Attempts attempts = entry == null ? Attempts.NONE : entry.attempts();
        sending.add(
            new StoredMessage(
                MessageState.SENDING,
                claim.name(),
                version,
                claim.id(),
                content.message(),
                "",
                attempts,
                null));
      }
    }
    return sending;
  }

  /** As {@link #read}, for a file that was not listed, and without the journal. */
  Optional<StoredMessage> look(Folder folder, FileName name) throws IOException {
    FileVersion version = FileVersion.of(name.in(folder.in(store.layout()))).orElse(null);
    return version == null ? Optional.empty() : read(folder, name, version, null);
  }

  /** In the state that it has once its send time has come. Empty if the file has gone. */
  Optional<StoredMessage> read(
      Folder folder, FileName name, FileVersion version, @Nullable JournalEntry entry)
      throws IOException {
    Path path = folder.in(store.layout());
    Content content = content(name.in(path), name);
    if (content == null) {
      return Optional.empty();
    }
    if (folder != Folder.QUEUE) {
      Optional<ReasonFile> note = new DeadLetterFolder(path).reason(name);
      return Optional.of(
          new StoredMessage(
              folder == Folder.FAILED ? MessageState.FAILED : MessageState.HELD,
              name,
              version,
              note.map(ReasonFile::id).orElse(null),
              content.message(),
              note.map(ReasonFile::reason).orElse("moved here by hand"),
              note.map(ReasonFile::attempts).orElse(Attempts.NONE),
              null));
    }
    if (entry != null && entry.last().result() != Event.RETRIED) {
      return Optional.of(
          new StoredMessage(
              MessageState.DEFERRED,
              name,
              version,
              entry.id(),
              content.message(),
              entry.last().reason(),
              entry.attempts(),
              entry.dueAt()));
    }
    return Optional.of(
        new StoredMessage(
            MessageState.WAITING,
            name,
            version,
            entry == null ? name.embeddedId().orElse(null) : entry.id(),
            content.message(),
            content.fault(),
            entry == null ? Attempts.NONE : entry.attempts(),
            null));
  }

  /** Visits the regular files that have a message's name. A link is not followed. */
  boolean walk(Folder folder, Visitor visitor) throws IOException {
    Path path = folder.in(store.layout());
    if (!Files.isDirectory(path)) {
      return false;
    }
    try (DirectoryStream<Path> files = Files.newDirectoryStream(path)) {
      for (Path file : files) {
        FileName name = FileName.of(file);
        BasicFileAttributes attributes =
            QueueFolder.isMessageName(name) ? attributesOf(file) : null;
        if (attributes != null && attributes.isRegularFile() && visitor.visit(name, attributes)) {
          return true;
        }
      }
    }
    return false;
  }

  static FileVersion versionOf(BasicFileAttributes attributes) {
    return new FileVersion(
        attributes.size(), attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS));
  }

  private List<Claim> claims() throws IOException {
    List<Claim> claims = new ArrayList<>();
    for (Path folder : store.layout().claimFolders()) {
      claims.addAll(Claims.lookInto(folder));
    }
    return claims;
  }

  /** Null if the file has gone since it was listed. */
  private @Nullable Content content(Path file, FileName name) {
    try {
      return new Content(
          reader.read(name.original().toString(), QueueFolder.read(file, MessageReader.MAX_BYTES)),
          "");
    } catch (BadInputException e) {
      return new Content(null, e.reason());
    } catch (NoSuchFileException e) {
      return null;
    } catch (IOException e) {
      return new Content(null, QueueFolder.cannotRead(e));
    }
  }

  private static @Nullable BasicFileAttributes attributesOf(Path file) throws IOException {
    try {
      return Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
    } catch (NoSuchFileException e) {
      return null;
    }
  }
}
