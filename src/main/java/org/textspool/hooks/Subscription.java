package org.textspool.hooks;

import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Follower;
import org.textspool.events.HookFolder;
import org.textspool.events.HookState;
import org.textspool.events.StoredLine;
import org.textspool.util.JsonText;

/** A hook's way through the events, for as long as this process has the hook's lock. */
final class Subscription {
  /** So that the lock is renewed and a stop is heard while many lines are passed over. */
  private static final int MOST_LINES_AT_ONCE = 1000;

  private final HookFolder folder;
  private final List<String> types;
  private final Clock clock;
  private final Consumer<String> announce;
  private final Follower follower;
  private final PendingEvents pending;
  private HookState.@Nullable Failure failure;
  private boolean failing;
  private boolean unsaved = true;
  private boolean readToEnd;

  Subscription(HookFolder folder, List<String> types, Clock clock, Consumer<String> announce)
      throws IOException {
    HookState stored = folder.load();
    this.folder = folder;
    this.types = types;
    this.clock = clock;
    this.announce = announce;
    this.follower = new Follower(folder.state(), stored.cursor(), clock);
    this.pending =
        new PendingEvents(
            stored.pending().stream().filter(event -> event.line().isAmong(types)).toList());
    this.failure = stored.failure();
  }

  /** The event to hand over now, if there is one. */
  Optional<HookEvent> next() throws IOException {
    Instant now = clock.instant();
    Optional<HookEvent> due = pending.due(now);
    readToEnd = false;
    for (int read = 0; due.isEmpty() && read < MOST_LINES_AT_ONCE; read++) {
      Optional<StoredLine> line = pending.wantsMore(now) ? follower.next() : Optional.empty();
      if (line.isEmpty()) {
        readToEnd = true;
        break;
      }
      unsaved = true;
      line.filter(each -> each.isAmong(types)).flatMap(HookEvent::of).ifPresent(pending::add);
      due = pending.due(now);
    }
    return due;
  }

  /** Whether the last {@link #next} found that there is nothing to do but wait. */
  boolean isIdle() {
    return readToEnd;
  }

  void hurry() {
    pending.hurry();
  }

  void onAnswer(HookEvent event, Answer answer) throws IOException {
    Instant now = clock.instant();
    unsaved = true;
    if (answer.kind() != Answer.Kind.TAKEN) {
      failure = new HookState.Failure(now.truncatedTo(ChronoUnit.MILLIS), answer.reason());
    }
    if (pending.onAnswer(event, answer, now)) {
      folder.setAside(event.id(), JsonText.parse(event.body()).orElseThrow(), answer.reason());
      announce.accept(
          "hook %s will not take %s of %s (%s), so it is set aside in %s"
              .formatted(
                  folder.name(),
                  event.type(),
                  event.subject(),
                  answer.reason(),
                  folder.setAsideFile()));
      failing &= !pending.isEmpty();
    } else if (answer.kind() != Answer.Kind.TAKEN && !failing) {
      failing = true;
      announce.accept(
          "hook %s failed (%s); its events are kept for another try"
              .formatted(folder.name(), answer.reason()));
    } else if (failing && pending.isEmpty()) {
      failing = false;
      announce.accept("hook " + folder.name() + " takes its events again");
    }
  }

  void save() throws IOException {
    if (unsaved) {
      folder.save(new HookState(follower.durableCursor(), types, pending.stored(), failure));
      unsaved = false;
    }
  }
}
