package org.textspool.index;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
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
import org.textspool.spool.JournalView;
import org.textspool.spool.MessageState;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.QueueStore;
import org.textspool.spool.ReasonFile;
import org.textspool.spool.RetryRequests;
import org.textspool.spool.StoredMessage;
import org.textspool.util.BadInputException;

/** Looks at every message of a queue, one at a time. It takes no lock and changes nothing. */
public record QueueIndex(QueueStore store, MessageReader reader, Clock clock) {
  private record Content(@Nullable Message message, String fault) {}

  /** Returns true to end the walk. */
  private interface Visitor {
    boolean visit(FileName name, FileVersion version) throws IOException;
  }

  public void forEach(Set<MessageState> states, Consumer<StoredMessage> action) throws IOException {
    if (!states.stream().allMatch(MessageState::isShelved)) {
      anyUnsent(
          item -> {
            if (states.contains(item.state())) {
              action.accept(item);
            }
            return false;
          });
    }
    for (MessageState state : states) {
      if (state.isShelved()) {
        deadLetters(state, action);
      }
    }
  }

  /** Reads no further than the first message that passes the test. */
  public boolean anyUnsent(Predicate<StoredMessage> test) throws IOException {
    try (JournalView journal = new RetryRequests(store.layout()).appliedTo(store)) {
      List<StoredMessage> sending = new ArrayList<>();
      Set<String> claimed = claimed(journal, sending::add);
      return sending.stream().anyMatch(test)
          || walk(
              store.layout().root(),
              (name, version) -> {
                JournalEntry entry = journal.waiting(name, version).orElse(null);
                // A file on its way back to the queue is in both places for a moment.
                return (entry == null || !claimed.contains(entry.id()))
                    && queued(name, version, entry).filter(test).isPresent();
              });
    }
  }

  /** Whether no file waits in the queue's folder. Opens none. */
  boolean isEmpty() throws IOException {
    return !walk(store.layout().root(), (name, version) -> true);
  }

  private DeadLetterFolder folderOf(MessageState state) {
    return state == MessageState.FAILED ? store.layout().failed() : store.layout().held();
  }

  private Set<String> claimed(JournalView journal, Consumer<StoredMessage> action)
      throws IOException {
    Set<String> ids = new HashSet<>();
    for (Path folder : store.layout().claimFolders()) {
      for (Claim claim : Claims.lookInto(folder)) {
        ids.add(claim.id());
        JournalEntry entry = journal.find(claim.id()).orElse(null);
        FileVersion version = FileVersion.of(claim.path()).orElse(null);
        Content content = read(claim.path(), claim.name());
        if (version != null
            && content != null
            && (entry == null || entry.last().result() != Event.SENT)) {
          Attempts attempts = entry == null ? Attempts.NONE : entry.attempts();
          action.accept(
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
    }
    return ids;
  }

  private Optional<StoredMessage> queued(
      FileName name, FileVersion version, @Nullable JournalEntry entry) {
    Content content = read(name.in(store.layout().root()), name);
    if (content == null) {
      return Optional.empty();
    }
    Message message = content.message();
    Instant sendAt = message == null ? null : message.schedule().sendAt();
    boolean scheduled = sendAt != null && sendAt.isAfter(clock.instant());
    String id = entry == null ? name.embeddedId().orElse(null) : entry.id();
    Attempts attempts = entry == null ? Attempts.NONE : entry.attempts();
    if (!scheduled && entry != null && entry.last().result() != Event.RETRIED) {
      return Optional.of(
          new StoredMessage(
              MessageState.DEFERRED,
              name,
              version,
              id,
              message,
              entry.last().reason(),
              attempts,
              entry.dueAt()));
    }
    MessageState state = scheduled ? MessageState.SCHEDULED : MessageState.WAITING;
    return Optional.of(
        new StoredMessage(
            state,
            name,
            version,
            id,
            message,
            content.fault(),
            attempts,
            scheduled ? sendAt : null));
  }

  private void deadLetters(MessageState state, Consumer<StoredMessage> action) throws IOException {
    DeadLetterFolder folder = folderOf(state);
    walk(
        folder.folder(),
        (name, version) -> {
          Content content = read(name.in(folder.folder()), name);
          if (content != null) {
            Optional<ReasonFile> note = folder.reason(name);
            action.accept(
                new StoredMessage(
                    state,
                    name,
                    version,
                    note.map(ReasonFile::id).orElse(null),
                    content.message(),
                    note.map(ReasonFile::reason).orElse("moved here by hand"),
                    note.map(ReasonFile::attempts).orElse(Attempts.NONE),
                    null));
          }
          return false;
        });
  }

  /** Null if the file has gone since it was listed. */
  private @Nullable Content read(Path file, FileName name) {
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

  private static boolean walk(Path folder, Visitor visitor) throws IOException {
    if (!Files.isDirectory(folder)) {
      return false;
    }
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        FileName name = FileName.of(file);
        FileVersion version =
            QueueFolder.isMessageName(name) ? FileVersion.of(file).orElse(null) : null;
        if (version != null && visitor.visit(name, version)) {
          return true;
        }
      }
    }
    return false;
  }
}
