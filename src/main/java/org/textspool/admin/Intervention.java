package org.textspool.admin;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNullElse;

import jakarta.json.stream.JsonGenerator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.textspool.format.MessageReader;
import org.textspool.message.Message;
import org.textspool.spool.Amendments;
import org.textspool.spool.Attempt;
import org.textspool.spool.Attempts;
import org.textspool.spool.Event;
import org.textspool.spool.FileName;
import org.textspool.spool.Fingerprint;
import org.textspool.spool.History;
import org.textspool.spool.HistoryLine;
import org.textspool.spool.Inbox;
import org.textspool.spool.JournalEntry;
import org.textspool.spool.JournalIndex;
import org.textspool.spool.Note;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.Shelf;
import org.textspool.spool.Stamp;

/**
 * Retries, holds and drops messages, also during a run.
 *
 * <p>Guarantee: a file leaves its place by one rename, as it does when a worker claims it, so only
 * one of the two gets it. A waiting file is dropped by way of {@code held/}, so that what is
 * deleted was checked after it had left its producer's reach, and a crash half-way loses nothing.
 */
public final class Intervention {
  private final Survey survey;
  private final QueueLayout layout;
  private final History history;
  private final String user;

  /**
   * @param missed those that a run or another person got to first
   */
  public record Result(Action action, List<Item> done, int missed) {
    public void writeTo(JsonGenerator json) {
      json.write("action", action.label()).write("done", done.size()).write("missed", missed);
      json.writeStartArray("files");
      done.forEach(item -> json.write(item.file()));
      json.writeEnd();
    }
  }

  private Intervention(Survey survey, History history, String user) {
    this.survey = survey;
    this.layout = survey.spool().layout();
    this.history = history;
    this.user = user;
  }

  public static Result perform(Action action, List<Item> items, Finder finder, String user)
      throws IOException {
    Survey survey = finder.survey();
    survey.spool().layout().prepare();
    try (History history = survey.spool().history(finder.policy(), survey.clock())) {
      Intervention intervention = new Intervention(survey, history, user);
      List<Item> done =
          action == Action.RETRY ? intervention.retry(items) : intervention.remove(action, items);
      return new Result(action, done, items.size() - done.size());
    }
  }

  private List<Item> retry(List<Item> items) throws IOException {
    JournalIndex journal = survey.journal();
    List<Item> done = new ArrayList<>();
    for (Item item : items) {
      if (item.state().isShelved() ? requeueIfThere(item) : makeDue(item, journal)) {
        done.add(item);
      }
    }
    return done;
  }

  private boolean makeDue(Item item, JournalIndex journal) throws IOException {
    JournalEntry entry = journal.waiting(item.name(), item.stamp()).orElse(null);
    if (entry != null) {
      new Amendments(layout)
          .post(entry.after(retried(entry.last().gateway()), entry.attempts().forgiven(), null));
      log(Event.RETRIED, entry.id(), item);
    }
    return entry != null;
  }

  private boolean requeueIfThere(Item item) throws IOException {
    try {
      return requeue(item);
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  /** A file that was corrected is a new message, since an id must never go out with two texts. */
  private boolean requeue(Item item) throws IOException {
    Shelf shelf = survey.shelf(item.state());
    Path file = item.name().in(shelf.folder());
    if (!isUnchanged(file, item)) {
      return false;
    }
    Fingerprint content = Fingerprint.of(item.stamp(), Inbox.read(file, MessageReader.MAX_BYTES));
    Note note =
        shelf
            .note(item.name())
            .filter(found -> found.sha256().equals(content.sha256()))
            .orElse(null);
    String id = note == null ? UUID.randomUUID().toString() : note.id();
    FileName name = item.name().aliasFor(id);
    if (note != null) {
      new Amendments(layout)
          .post(new JournalEntry(id, name, content, note.attempts().forgiven(), retried(""), null));
    }
    HistoryLine line = line(Event.RETRIED, id, item);
    Files.move(file, name.in(layout.root()), ATOMIC_MOVE);
    history.append(line);
    shelf.removeNoteOf(item.name(), item.id());
    return true;
  }

  private List<Item> remove(Action action, List<Item> items) throws IOException {
    Map<Item, FileName> shelved = new LinkedHashMap<>();
    for (Item item : items) {
      if (item.state().isShelved()) {
        shelved.put(item, item.name());
      } else {
        takeOut(item).ifPresent(name -> shelved.put(item, name));
      }
    }
    // Read only now, because a worker may have tried a file between the look and the rename.
    JournalIndex journal = survey.journal();
    List<Item> done = new ArrayList<>();
    for (Map.Entry<Item, FileName> taken : shelved.entrySet()) {
      Item item = taken.getKey();
      FileName name = taken.getValue();
      Shelf shelf = survey.shelf(item.state().isShelved() ? item.state() : State.HELD);
      if (!item.state().isShelved()) {
        JournalEntry entry = journal.waiting(item.name(), item.stamp()).orElse(null);
        if (entry != null) {
          shelf.replaceNote(name, note(entry.id(), entry.attempts(), entry.content().sha256()));
        }
      }
      String id = shelf.note(name).map(Note::id).orElseGet(() -> UUID.randomUUID().toString());
      Path file = name.in(shelf.folder());
      if (action == Action.HOLD || (isUnchanged(file, item) && Files.deleteIfExists(file))) {
        log(action.event(), id, item);
        done.add(item);
        if (action == Action.DROP) {
          shelf.removeNoteOf(name, id);
        }
      }
    }
    return done;
  }

  /** Returns its name in {@code held/}, unless it had gone or a new message had taken its name. */
  private Optional<FileName> takeOut(Item item) throws IOException {
    Shelf held = layout.held();
    Path file = item.name().in(layout.root());
    String id = requireNonNullElse(item.id(), UUID.randomUUID().toString());
    FileName name;
    try {
      if (!isUnchanged(file, item)) {
        return Optional.empty();
      }
      String sha256 =
          Files.isReadable(file)
              ? Fingerprint.sha256(Inbox.read(file, MessageReader.MAX_BYTES))
              : "";
      name = held.put(file, item.name(), note(id, item.attempts(), sha256));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
    if (isUnchanged(name.in(held.folder()), item)) {
      return Optional.of(name);
    }
    Files.move(
        name.in(held.folder()),
        name.aliasFor(UUID.randomUUID().toString()).in(layout.root()),
        ATOMIC_MOVE);
    held.removeNoteOf(name, id);
    return Optional.empty();
  }

  private static boolean isUnchanged(Path file, Item item) throws IOException {
    return Stamp.of(file).filter(item.stamp()::equals).isPresent();
  }

  private Note note(String id, Attempts attempts, String sha256) {
    return new Note(id, survey.clock().instant(), "held by " + user, attempts, sha256);
  }

  private Attempt retried(String gateway) {
    return new Attempt(Event.RETRIED, survey.clock().instant(), 0, gateway, false, "", null);
  }

  private void log(Event event, String id, Item item) throws IOException {
    history.append(line(event, id, item));
  }

  private HistoryLine line(Event event, String id, Item item) {
    Message message = item.message();
    return new HistoryLine(event, survey.clock().instant(), id, item.name())
        .about(message, message == null ? null : message.from())
        .by(user);
  }
}
