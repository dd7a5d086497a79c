package org.textspool.admin;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.textspool.format.BadMessageException;
import org.textspool.format.MessageReader;
import org.textspool.message.Message;
import org.textspool.spool.Amendments;
import org.textspool.spool.Attempts;
import org.textspool.spool.Claim;
import org.textspool.spool.Claims;
import org.textspool.spool.Event;
import org.textspool.spool.FileName;
import org.textspool.spool.Inbox;
import org.textspool.spool.JournalEntry;
import org.textspool.spool.JournalIndex;
import org.textspool.spool.Note;
import org.textspool.spool.Shelf;
import org.textspool.spool.Spool;
import org.textspool.spool.Stamp;

/** Looks at every message of a queue, one at a time. It takes no lock and changes nothing. */
public record Survey(Spool spool, MessageReader reader, Clock clock) {
  private record Content(@Nullable Message message, String fault) {}

  private interface Visitor {
    void visit(FileName name, Stamp stamp) throws IOException;
  }

  public void forEach(Set<State> states, Consumer<Item> action) throws IOException {
    Consumer<Item> wanted =
        item -> {
          if (states.contains(item.state())) {
            action.accept(item);
          }
        };
    if (!states.stream().allMatch(State::isShelved)) {
      JournalIndex journal = journal();
      Set<String> claimed = claimed(journal, wanted);
      walk(
          spool.layout().root(),
          (name, stamp) -> {
            JournalEntry entry = journal.waiting(name, stamp).orElse(null);
            // A file on its way back to the queue is in both places for a moment.
            if (entry == null || !claimed.contains(entry.id())) {
              queued(name, stamp, entry).ifPresent(wanted);
            }
          });
    }
    for (State state : states) {
      if (state.isShelved()) {
        shelved(state, action);
      }
    }
  }

  /** The journal, with what {@code retry} has posted for the next run. */
  JournalIndex journal() throws IOException {
    List<JournalEntry> posted = new Amendments(spool.layout()).pending();
    JournalIndex journal = spool.readJournal();
    for (JournalEntry entry : posted) {
      if (journal
          .find(entry.id())
          .filter(known -> known.attempts().requests() > entry.attempts().requests())
          .isEmpty()) {
        journal.put(entry);
      }
    }
    return journal;
  }

  Shelf shelf(State state) {
    return state == State.FAILED ? spool.layout().failed() : spool.layout().held();
  }

  private Set<String> claimed(JournalIndex journal, Consumer<Item> action) throws IOException {
    Set<String> ids = new HashSet<>();
    for (Path folder : spool.layout().claimFolders()) {
      for (Claim claim : Claims.lookInto(folder)) {
        ids.add(claim.id());
        JournalEntry entry = journal.find(claim.id()).orElse(null);
        Stamp stamp = Stamp.of(claim.path()).orElse(null);
        Content content = read(claim.path(), claim.name());
        if (stamp != null
            && content != null
            && (entry == null || entry.last().result() != Event.SENT)) {
          Attempts attempts = entry == null ? Attempts.NONE : entry.attempts();
          action.accept(
              new Item(
                  State.SENDING,
                  claim.name(),
                  stamp,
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

  private Optional<Item> queued(FileName name, Stamp stamp, @Nullable JournalEntry entry) {
    Content content = read(name.in(spool.layout().root()), name);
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
          new Item(
              State.DEFERRED,
              name,
              stamp,
              id,
              message,
              entry.last().reason(),
              attempts,
              entry.dueAt()));
    }
    State state = scheduled ? State.SCHEDULED : State.WAITING;
    return Optional.of(
        new Item(
            state, name, stamp, id, message, content.fault(), attempts, scheduled ? sendAt : null));
  }

  private void shelved(State state, Consumer<Item> action) throws IOException {
    Shelf shelf = shelf(state);
    walk(
        shelf.folder(),
        (name, stamp) -> {
          Content content = Shelf.isNote(name) ? null : read(name.in(shelf.folder()), name);
          if (content != null) {
            Optional<Note> note = shelf.note(name);
            action.accept(
                new Item(
                    state,
                    name,
                    stamp,
                    note.map(Note::id).orElse(null),
                    content.message(),
                    note.map(Note::reason).orElse("moved here by hand"),
                    note.map(Note::attempts).orElse(Attempts.NONE),
                    null));
          }
        });
  }

  /** Null if the file has gone since it was listed. */
  private @Nullable Content read(Path file, FileName name) {
    try {
      return new Content(
          reader.read(name.original().toString(), Inbox.read(file, MessageReader.MAX_BYTES)), "");
    } catch (BadMessageException e) {
      return new Content(null, e.reason());
    } catch (NoSuchFileException e) {
      return null;
    } catch (IOException e) {
      return new Content(null, Inbox.cannotRead(e));
    }
  }

  private static void walk(Path folder, Visitor visitor) throws IOException {
    if (!Files.isDirectory(folder)) {
      return;
    }
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        FileName name = FileName.of(file);
        Stamp stamp = Inbox.isMessageName(name) ? Stamp.of(file).orElse(null) : null;
        if (stamp != null) {
          visitor.visit(name, stamp);
        }
      }
    }
  }
}
