package org.textspool.spool;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.events.EventLog;
import org.textspool.events.HistoryLine;
import org.textspool.events.HistoryPolicy;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.util.Sha256;

/**
 * Retries, holds and drops messages without the queue's lock, so also during a run.
 *
 * <p>Guarantee: a file leaves its place by one rename, as it does when a worker claims it, so only
 * one of the two gets it. A waiting file is dropped by way of {@code held/}, so that what is
 * deleted was checked after it had left its producer's reach, and a crash half-way loses nothing.
 *
 * <p>Each verb returns the messages that it got to before a run or another person did.
 */
public final class MessageActions implements Closeable {
  private final QueueStore store;
  private final QueueLayout layout;
  private final RetryRequests requests;
  private final EventLog history;
  private final Ledger ledger;
  private final DedupKeys keys;
  private final Clock clock;
  private final String user;

  private interface KeyVerb {
    void apply(Copy copy) throws IOException;
  }

  public MessageActions(QueueStore store, HistoryPolicy policy, Clock clock, String user)
      throws IOException {
    store.layout().prepare();
    this.store = store;
    this.layout = store.layout();
    this.requests = new RetryRequests(layout);
    this.history = store.history(policy, clock);
    this.ledger = store.ledger(clock);
    this.keys = new DedupKeys(ledger, layout, clock, null);
    this.clock = clock;
    this.user = user;
  }

  /** With a gateway, they then go through that one only. */
  public List<StoredMessage> retry(List<StoredMessage> messages, @Nullable String gateway)
      throws IOException {
    List<StoredMessage> done = new ArrayList<>();
    try (JournalView journal = requests.appliedTo(store)) {
      for (StoredMessage message : messages) {
        if (message.state().isShelved()
            ? requeue(message, gateway)
            : makeDue(message, journal, gateway)) {
          done.add(message);
        }
      }
    }
    return done;
  }

  public List<StoredMessage> hold(List<StoredMessage> messages) throws IOException {
    Path mark = new UnfinishedHolds(layout).begin(clock.instant());
    Map<StoredMessage, FileName> held = moveToHeld(messages);
    for (Map.Entry<StoredMessage, FileName> each : held.entrySet()) {
      String id = idIn(layout.held(), each.getValue());
      onKey(each.getKey(), id, each.getValue().in(layout.held().folder()), keys::held);
      log(Event.HELD, id, each.getKey());
    }
    Files.deleteIfExists(mark);
    return List.copyOf(held.keySet());
  }

  /** Their dedup keys stay in use, so that no later copy brings them back. */
  public List<StoredMessage> drop(List<StoredMessage> messages) throws IOException {
    return drop(messages, false);
  }

  /** With {@code freeKeys}, the same messages can be queued anew. */
  public List<StoredMessage> drop(List<StoredMessage> messages, boolean freeKeys)
      throws IOException {
    Path mark = new UnfinishedHolds(layout).begin(clock.instant());
    Map<StoredMessage, FileName> held =
        moveToHeld(messages.stream().filter(message -> !message.state().isShelved()).toList());
    List<StoredMessage> done = new ArrayList<>();
    for (StoredMessage message : messages) {
      FileName name = message.state().isShelved() ? message.name() : held.get(message);
      DeadLetterFolder folder = folderOf(message);
      if (name != null && isUnchanged(name.in(folder.folder()), message)) {
        String id = idIn(folder, name);
        if (message.state() != MessageState.FAILED) {
          onKey(message, id, name.in(folder.folder()), freeKeys ? keys::free : keys::dropped);
        }
        // First, because nothing would be left to write the line from.
        log(Event.DROPPED, id, message);
        if (Files.deleteIfExists(name.in(folder.folder()))) {
          folder.removeReasonOf(name, id);
          done.add(message);
        }
      }
    }
    Files.deleteIfExists(mark);
    return done;
  }

  @Override
  public void close() throws IOException {
    try (ledger) {
      history.close();
    }
  }

  private static void onKey(StoredMessage stored, @Nullable String id, Path path, KeyVerb verb)
      throws IOException {
    if (stored.message() != null) {
      verb.apply(new Copy(id, stored.name(), path, stored.version(), stored.message()));
    }
  }

  private boolean makeDue(StoredMessage message, JournalView journal, @Nullable String gateway)
      throws IOException {
    JournalEntry entry = journal.waiting(message.name(), message.version()).orElse(null);
    if (entry != null) {
      log(Event.RETRIED, entry.id(), message);
      post(
          entry.id(),
          entry.name(),
          entry.content(),
          entry.attempts(),
          gateway == null ? entry.boundTo() : gateway);
    }
    return entry != null;
  }

  /** A file that was corrected is a new message, since an id must never go out with two texts. */
  private boolean requeue(StoredMessage message, @Nullable String gateway) throws IOException {
    DeadLetterFolder folder = folderOf(message);
    Path file = message.name().in(folder.folder());
    if (!isUnchanged(file, message)) {
      return false;
    }
    String id;
    try {
      Fingerprint content =
          Fingerprint.of(message.version(), QueueFolder.read(file, MessageReader.MAX_BYTES));
      ReasonFile past =
          folder
              .reason(message.name())
              .filter(found -> found.sha256().equals(content.sha256()))
              .orElseGet(() -> heldByUser(UUID.randomUUID().toString(), content.sha256(), null));
      id = past.id();
      FileName name = message.name().aliasFor(id);
      onKey(
          message,
          id,
          file,
          message.reason().equals(KeyCheck.CORRECTION) ? keys::release : keys::retried);
      post(id, name, content, past.attempts(), gateway == null ? bindingOf(past) : gateway);
      // First, or a running worker could record the outcome ahead of the retry.
      log(Event.RETRIED, id, message);
      Files.move(file, name.in(layout.root()), ATOMIC_MOVE);
    } catch (NoSuchFileException e) {
      return false;
    }
    folder.removeReasonOf(message.name(), message.id());
    return true;
  }

  /** Release 0.1.0 did not note which gateway may have a message, but its history says. */
  private @Nullable String bindingOf(ReasonFile past) throws IOException {
    List<String> gateways = new ArrayList<>(List.of(requireNonNullElse(past.boundTo(), "")));
    if (past.boundTo() == null && past.attempts().inDoubt() > 0) {
      history.read(
          LocalDate.EPOCH,
          line ->
              line.contains(past.id()) && line.contains("\"event\":\"" + Event.IN_DOUBT.label()),
          line -> gateways.add(0, line.getString("gateway", "")));
    }
    return gateways.get(0).isEmpty() ? null : gateways.get(0);
  }

  private void post(
      String id, FileName name, Fingerprint content, Attempts attempts, @Nullable String boundTo)
      throws IOException {
    requests.post(
        new JournalEntry(
            id,
            name,
            content,
            attempts.forgiven(),
            Attempt.retried(clock.instant()),
            null,
            boundTo));
  }

  /** Returns their names in {@code held/}. */
  private Map<StoredMessage, FileName> moveToHeld(List<StoredMessage> messages) throws IOException {
    Map<StoredMessage, FileName> held = new LinkedHashMap<>();
    for (StoredMessage message : messages) {
      moveToHeld(message).ifPresent(name -> held.put(message, name));
    }
    // Read only now, because a worker may have tried a file between the look and the rename.
    try (JournalView journal = requests.appliedTo(store)) {
      for (Map.Entry<StoredMessage, FileName> each : held.entrySet()) {
        JournalEntry entry =
            journal.waiting(each.getKey().name(), each.getKey().version()).orElse(null);
        if (entry != null) {
          layout
              .held()
              .replaceReason(
                  each.getValue(), heldByUser(entry.id(), entry.content().sha256(), entry));
        }
      }
    }
    return held;
  }

  /** Empty if it had gone, or a new message had taken its name. */
  private Optional<FileName> moveToHeld(StoredMessage message) throws IOException {
    DeadLetterFolder held = layout.held();
    Path file = message.name().in(layout.root());
    String id = requireNonNullElse(message.id(), UUID.randomUUID().toString());
    FileName name;
    try {
      if (!isUnchanged(file, message)) {
        return Optional.empty();
      }
      String sha256 =
          Files.isReadable(file) ? Sha256.hex(QueueFolder.read(file, MessageReader.MAX_BYTES)) : "";
      // First, so that no later copy goes while this one is on its way.
      onKey(message, message.id(), file, keys::reserve);
      name =
          held.put(
              file,
              message.name(),
              new ReasonFile(
                  id, clock.instant(), "held by " + user, message.attempts(), sha256, null));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
    if (isUnchanged(name.in(held.folder()), message)) {
      return Optional.of(name);
    }
    Files.move(
        name.in(held.folder()),
        name.aliasFor(UUID.randomUUID().toString()).in(layout.root()),
        ATOMIC_MOVE);
    held.removeReasonOf(name, id);
    return Optional.empty();
  }

  private ReasonFile heldByUser(String id, String sha256, @Nullable JournalEntry entry) {
    return ReasonFile.of(id, clock.instant(), "held by " + user, sha256, entry);
  }

  private DeadLetterFolder folderOf(StoredMessage message) {
    return message.state() == MessageState.FAILED ? layout.failed() : layout.held();
  }

  private static String idIn(DeadLetterFolder folder, FileName name) throws IOException {
    return folder.reason(name).map(ReasonFile::id).orElseGet(() -> UUID.randomUUID().toString());
  }

  private static boolean isUnchanged(Path file, StoredMessage message) throws IOException {
    return FileVersion.of(file).filter(message.version()::equals).isPresent();
  }

  private void log(Event event, String id, StoredMessage stored) throws IOException {
    Message message = stored.message();
    history.append(
        new HistoryLine(event, clock.instant(), id, stored.name())
            .about(message, message == null ? null : message.from())
            .by(user));
  }
}
