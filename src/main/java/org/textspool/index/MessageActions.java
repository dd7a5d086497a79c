package org.textspool.index;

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
import org.textspool.events.Event;
import org.textspool.events.EventLog;
import org.textspool.events.HistoryLine;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.spool.Attempt;
import org.textspool.spool.Attempts;
import org.textspool.spool.DeadLetterFolder;
import org.textspool.spool.FileVersion;
import org.textspool.spool.Fingerprint;
import org.textspool.spool.JournalEntry;
import org.textspool.spool.JournalIndex;
import org.textspool.spool.MessageState;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.ReasonFile;
import org.textspool.spool.RetryRequests;
import org.textspool.spool.StoredMessage;
import org.textspool.util.Sha256;

/**
 * Retries, holds and drops messages, also during a run.
 *
 * <p>Guarantee: a file leaves its place by one rename, as it does when a worker claims it, so only
 * one of the two gets it. A waiting file is dropped by way of {@code held/}, so that what is
 * deleted was checked after it had left its producer's reach, and a crash half-way loses nothing.
 */
public final class MessageActions {
  private final QueueIndex survey;
  private final QueueLayout layout;
  private final EventLog history;
  private final String user;

  /**
   * @param missed those that a run or another person got to first
   */
  public record Result(Action action, List<StoredMessage> done, int missed) {
    public void writeTo(JsonGenerator json) {
      json.write("action", action.label()).write("done", done.size()).write("missed", missed);
      json.writeStartArray("files");
      done.forEach(item -> json.write(item.file()));
      json.writeEnd();
    }
  }

  private MessageActions(QueueIndex survey, EventLog history, String user) {
    this.survey = survey;
    this.layout = survey.store().layout();
    this.history = history;
    this.user = user;
  }

  public static Result perform(Action action, List<StoredMessage> items, Finder finder, String user)
      throws IOException {
    QueueIndex survey = finder.survey();
    survey.store().layout().prepare();
    try (EventLog history = survey.store().history(finder.policy(), survey.clock())) {
      MessageActions intervention = new MessageActions(survey, history, user);
      List<StoredMessage> done =
          action == Action.RETRY ? intervention.retry(items) : intervention.remove(action, items);
      return new Result(action, done, items.size() - done.size());
    }
  }

  private List<StoredMessage> retry(List<StoredMessage> items) throws IOException {
    JournalIndex journal = survey.journal();
    List<StoredMessage> done = new ArrayList<>();
    for (StoredMessage item : items) {
      if (item.state().isShelved() ? requeueIfThere(item) : makeDue(item, journal)) {
        done.add(item);
      }
    }
    return done;
  }

  private boolean makeDue(StoredMessage item, JournalIndex journal) throws IOException {
    JournalEntry entry = journal.waiting(item.name(), item.version()).orElse(null);
    if (entry != null) {
      new RetryRequests(layout)
          .post(entry.after(retried(entry.last().gateway()), entry.attempts().forgiven(), null));
      log(Event.RETRIED, entry.id(), item);
    }
    return entry != null;
  }

  private boolean requeueIfThere(StoredMessage item) throws IOException {
    try {
      return requeue(item);
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  /** A file that was corrected is a new message, since an id must never go out with two texts. */
  private boolean requeue(StoredMessage item) throws IOException {
    DeadLetterFolder shelf = survey.shelf(item.state());
    Path file = item.name().in(shelf.folder());
    if (!isUnchanged(file, item)) {
      return false;
    }
    Fingerprint content =
        Fingerprint.of(item.version(), QueueFolder.read(file, MessageReader.MAX_BYTES));
    ReasonFile note =
        shelf
            .note(item.name())
            .filter(found -> found.sha256().equals(content.sha256()))
            .orElse(null);
    String id = note == null ? UUID.randomUUID().toString() : note.id();
    FileName name = item.name().aliasFor(id);
    if (note != null) {
      new RetryRequests(layout)
          .post(new JournalEntry(id, name, content, note.attempts().forgiven(), retried(""), null));
    }
    HistoryLine line = line(Event.RETRIED, id, item);
    Files.move(file, name.in(layout.root()), ATOMIC_MOVE);
    history.append(line);
    shelf.removeNoteOf(item.name(), item.id());
    return true;
  }

  private List<StoredMessage> remove(Action action, List<StoredMessage> items) throws IOException {
    Map<StoredMessage, FileName> shelved = new LinkedHashMap<>();
    for (StoredMessage item : items) {
      if (item.state().isShelved()) {
        shelved.put(item, item.name());
      } else {
        takeOut(item).ifPresent(name -> shelved.put(item, name));
      }
    }
    // Read only now, because a worker may have tried a file between the look and the rename.
    JournalIndex journal = survey.journal();
    List<StoredMessage> done = new ArrayList<>();
    for (Map.Entry<StoredMessage, FileName> taken : shelved.entrySet()) {
      StoredMessage item = taken.getKey();
      FileName name = taken.getValue();
      DeadLetterFolder shelf =
          survey.shelf(item.state().isShelved() ? item.state() : MessageState.HELD);
      if (!item.state().isShelved()) {
        JournalEntry entry = journal.waiting(item.name(), item.version()).orElse(null);
        if (entry != null) {
          shelf.replaceNote(name, note(entry.id(), entry.attempts(), entry.content().sha256()));
        }
      }
      String id =
          shelf.note(name).map(ReasonFile::id).orElseGet(() -> UUID.randomUUID().toString());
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
  private Optional<FileName> takeOut(StoredMessage item) throws IOException {
    DeadLetterFolder held = layout.held();
    Path file = item.name().in(layout.root());
    String id = requireNonNullElse(item.id(), UUID.randomUUID().toString());
    FileName name;
    try {
      if (!isUnchanged(file, item)) {
        return Optional.empty();
      }
      String sha256 =
          Files.isReadable(file) ? Sha256.hex(QueueFolder.read(file, MessageReader.MAX_BYTES)) : "";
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

  private static boolean isUnchanged(Path file, StoredMessage item) throws IOException {
    return FileVersion.of(file).filter(item.version()::equals).isPresent();
  }

  private ReasonFile note(String id, Attempts attempts, String sha256) {
    return new ReasonFile(id, survey.clock().instant(), "held by " + user, attempts, sha256);
  }

  private Attempt retried(String gateway) {
    return new Attempt(Event.RETRIED, survey.clock().instant(), 0, gateway, false, "", null);
  }

  private void log(Event event, String id, StoredMessage item) throws IOException {
    history.append(line(event, id, item));
  }

  private HistoryLine line(Event event, String id, StoredMessage item) {
    Message message = item.message();
    return new HistoryLine(event, survey.clock().instant(), id, item.name())
        .about(message, message == null ? null : message.from())
        .by(user);
  }
}
