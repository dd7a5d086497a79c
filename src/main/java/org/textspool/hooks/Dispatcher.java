package org.textspool.hooks;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.textspool.store.Database;
import org.textspool.store.Database.Durability;
import org.textspool.store.HookBacklog;
import org.textspool.store.HookBacklog.Entry;
import org.textspool.store.HookTable;

/**
 * Decides which of a hook's events is tried when, and which is given up. For one thread.
 *
 * <p>One response seldom shows whether the event or the receiver is at fault. So a refused event
 * waits while those of other messages are tried, and it is blamed only if they are taken. New
 * events and repeats are slowed apart, so that one bad event does not delay the good ones.
 *
 * <p>Guarantee: every event is handed over at least once. Those that were taken are deleted a few
 * times a second, so a kill repeats what was taken since then.
 */
final class Dispatcher {
  private static final long ROUND_NANOS = 250_000_000;
  private static final int STRIKES_TO_GIVE_UP = 10;
  private static final int FREE_FAILURES = 3;
  private static final Duration LONGEST_REFUSAL = Duration.ofDays(3);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

  private final String hook;
  private final Database database;
  private final Clock clock;
  private final Consumer<String> announce;
  private final GrowingWait news = new GrowingWait();
  private final GrowingWait repeats = new GrowingWait();

  /** Kept until they are deleted, so that none is repeated while the database cannot be written. */
  private final List<Entry> taken = new ArrayList<>();

  private Instant pausedUntil = Instant.MIN;
  private boolean failing;

  /** Hands over one event. */
  interface Call {
    /** Empty if it was broken off. */
    Optional<HookResponse> deliver(HookEvent event) throws IOException, InterruptedException;
  }

  Dispatcher(String hook, Database database, Clock clock, Consumer<String> announce) {
    this.hook = hook;
    this.database = database;
    this.clock = clock;
    this.announce = announce;
  }

  /** Ends the waits that the receiver did not ask for. */
  void hurry() throws IOException {
    news.reset();
    repeats.reset();
    database.change(Durability.LAZY, tx -> new HookBacklog(tx, hook).hurry());
  }

  /** Hands over some events up to the first that fails, and answers whether to go on at once. */
  boolean round(Call call) throws IOException, InterruptedException {
    deleteTaken();
    List<Entry> due = due(clock.instant());
    long began = System.nanoTime();
    for (Entry entry : due) {
      HookEvent event = HookEvent.of(entry.data());
      HookResponse response = call.deliver(event).orElse(null);
      if (response == null) {
        deleteTaken();
        return false;
      } else if (response.kind() != HookResponse.Kind.TAKEN) {
        onFailure(entry, event, response);
        break;
      }
      taken.add(entry);
      news.reset();
      repeats.reset();
      if (System.nanoTime() - began > ROUND_NANOS) {
        break;
      }
    }
    deleteTaken();
    return !due.isEmpty();
  }

  private List<Entry> due(Instant now) throws IOException {
    if (pausedUntil.isAfter(now)) {
      return List.of();
    }
    return database.read(
        tx -> {
          HookBacklog backlog = new HookBacklog(tx, hook);
          List<Entry> again =
              repeats.isOver(now) ? backlog.dueAgain(now, now.plus(LONGEST_WAIT)) : List.of();
          return again.isEmpty() && news.isOver(now) ? backlog.fresh() : again;
        });
  }

  private void deleteTaken() throws IOException {
    if (!taken.isEmpty()) {
      List<Entry> done = List.copyOf(taken);
      boolean stillFailing =
          database.write(
              Durability.LAZY,
              tx -> {
                HookBacklog backlog = new HookBacklog(tx, hook);
                backlog.taken(done);
                return backlog.isFailing();
              });
      taken.clear();
      if (failing && !stillFailing) {
        failing = false;
        announce.accept("hook " + hook + " takes its events again");
      }
    }
  }

  private void onFailure(Entry entry, HookEvent event, HookResponse response) throws IOException {
    Instant now = clock.instant();
    boolean singledOut = entry.refusedSince() != null && (entry.overtaken() || !taken.isEmpty());
    int strikes = entry.strikes() + (singledOut ? 1 : 0);
    boolean givenUp = isHopeless(entry, response.kind(), singledOut ? strikes : 0, now);
    slowDown(entry, response, now);
    deleteTaken();
    database.change(
        Durability.LAZY,
        tx -> {
          new HookTable(tx).failed(hook, response.reason(), now);
          HookBacklog backlog = new HookBacklog(tx, hook);
          if (givenUp) {
            backlog.giveUp(entry, response.reason());
          } else if (response.kind() == HookResponse.Kind.UNAVAILABLE) {
            backlog.unavailable(entry);
          } else {
            Instant due = now.plus(GrowingWait.after(entry.refusals(), LONGEST_WAIT));
            backlog.refused(entry, now, strikes, due);
          }
        });
    if (givenUp) {
      announce.accept(
          "hook %s will not take %s of %s (%s), so it is set aside: see 'textspool hook list %1$s'"
              .formatted(hook, event.type(), entry.subject(), response.reason()));
    } else if (!failing) {
      failing = true;
      announce.accept(
          "hook %s failed (%s); its events are kept for another try"
              .formatted(hook, response.reason()));
    }
  }

  private void slowDown(Entry entry, HookResponse response, Instant now) {
    pausedUntil = response.pause().isZero() ? Instant.MIN : now.plus(response.pause());
    if (response.kind() == HookResponse.Kind.UNAVAILABLE) {
      news.fail(now, 0);
      repeats.fail(now, 0);
    } else if (response.kind() != HookResponse.Kind.NEVER) {
      (entry.refusedSince() == null ? news : repeats).fail(now, FREE_FAILURES);
    }
  }

  private static boolean isHopeless(Entry entry, HookResponse.Kind kind, int strikes, Instant now) {
    Instant since = entry.refusedSince();
    boolean tooLong = since != null && since.plus(LONGEST_REFUSAL).isBefore(now);
    return switch (kind) {
      case NEVER -> true;
      case BAD_REQUEST -> tooLong || strikes > 0;
      case FAILED -> tooLong || strikes >= STRIKES_TO_GIVE_UP;
      case TAKEN, UNAVAILABLE -> false;
    };
  }
}
