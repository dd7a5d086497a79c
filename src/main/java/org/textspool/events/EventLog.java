package org.textspool.events;

import jakarta.json.JsonObject;
import jakarta.json.stream.JsonGenerator;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.textspool.util.JsonText;

/**
 * Records every attempt and outcome, in {@link DailyFiles}.
 *
 * <p>Beside the history is a second folder, for what only hooks are to see: events that are about
 * no queued message, and all events while the history is off. It is written only if the queue has a
 * hook. That is looked up on disk, so a command needs no hook's settings to record for it.
 */
public final class EventLog implements Closeable {
  static final String HISTORY = "history";
  static final String HOOKS_ONLY = "events";

  private final Path state;
  private final HistoryPolicy policy;
  private final Clock clock;
  private final DailyFiles history;
  private final DailyFiles hooksOnly;
  private final Set<String> unsyncedIds = ConcurrentHashMap.newKeySet();
  private final OutageEvents outages;
  private volatile @Nullable Boolean hooked;
  private Instant nextPruning = Instant.MIN;

  /** The writer is empty on a single machine, and otherwise a name that is safe in a file name. */
  public EventLog(Path folder, HistoryPolicy policy, Clock clock, String writer) {
    this.state = folder.resolveSibling("");
    this.policy = policy;
    this.clock = clock;
    this.history = new DailyFiles(folder, clock, writer);
    this.hooksOnly = new DailyFiles(state.resolve(HOOKS_ONLY), clock, writer);
    this.outages = new OutageEvents(state.resolve(HOOKS_ONLY), this);
  }

  public void append(HistoryLine line) throws IOException {
    if (!policy.isOff()) {
      history.append(line.toJson(policy.withText()));
    } else if (hasHooks()) {
      hooksOnly.append(line.toJson(policy.withText()));
    }
    if (hasHooks()) {
      unsyncedIds.add(line.id());
    }
  }

  /**
   * Records an event that is about no queued message, which readers of the history would not
   * expect.
   *
   * @param word one that {@link EventTypes} knows
   */
  public void appendForHooks(String word, Consumer<JsonGenerator> members) throws IOException {
    if (hasHooks()) {
      hooksOnly.append(lineOf(word, members));
    }
  }

  /** Records what has become of a message since its file left the queue. */
  public void appendSequel(String word, Consumer<JsonGenerator> members) throws IOException {
    if (policy.isOff()) {
      appendForHooks(word, members);
    } else {
      history.append(lineOf(word, members));
    }
  }

  /** Makes what is new survive a power cut, and looks afresh whether the queue has a hook. */
  public void flush() throws IOException {
    sync();
    hooked = null;
  }

  public OutageEvents outages() {
    return outages;
  }

  boolean hasHooks() throws IOException {
    Boolean known = hooked;
    if (known == null) {
      known = !HookFolder.allIn(state).isEmpty();
      hooked = known;
    }
    return known;
  }

  /**
   * Gives the history's lines from a day on, oldest day first.
   *
   * @param roughly a cheap test on a line's text, which spares parsing the others
   */
  public void read(LocalDate since, Predicate<String> roughly, Consumer<JsonObject> action)
      throws IOException {
    history.read(since, roughly, action);
  }

  /** As {@link #read}, and then the lines that are kept only for hooks. */
  public void readAll(LocalDate since, Predicate<String> roughly, Consumer<JsonObject> action)
      throws IOException {
    history.read(since, roughly, action);
    hooksOnly.read(since, roughly, action);
  }

  /**
   * To be called before a message's file leaves the queue, after which recovery could not write its
   * lines again. If a hook is owed them, they then survive a power cut. One sync serves all the
   * messages that were recorded before it.
   */
  public synchronized void secure(String id) throws IOException {
    if (unsyncedIds.contains(id)) {
      sync();
    }
  }

  /** Syncs what is new, and once an hour deletes the files that are wholly past their time. */
  public void maintain(Consumer<String> announce) throws IOException {
    flush();
    Instant now = clock.instant();
    if (!now.isBefore(nextPruning)) {
      nextPruning = now.plus(Duration.ofHours(1));
      new Pruning(state, now, announce).apply(policy);
    }
  }

  @Override
  public void close() throws IOException {
    try (hooksOnly) {
      history.close();
    }
  }

  private String lineOf(String word, Consumer<JsonGenerator> members) {
    String time = clock.instant().truncatedTo(ChronoUnit.MILLIS).toString();
    return JsonText.line(json -> members.accept(json.write("time", time).write("event", word)));
  }

  private synchronized void sync() throws IOException {
    unsyncedIds.clear();
    history.sync();
    hooksOnly.sync();
  }
}
