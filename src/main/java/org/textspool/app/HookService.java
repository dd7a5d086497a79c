package org.textspool.app;

import jakarta.json.JsonObject;
import java.io.Closeable;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.textspool.events.HookStatus;
import org.textspool.hooks.Hook;
import org.textspool.hooks.HookEvent;
import org.textspool.search.Page;
import org.textspool.store.Database;
import org.textspool.store.HookBacklog;
import org.textspool.store.HookTable;
import org.textspool.store.Lease;
import org.textspool.store.Store;
import org.textspool.store.TeamView;
import org.textspool.util.BadInputException;
import org.textspool.util.JsonText;

/** What people do with the hooks that a queue keeps events for. None of it needs their settings. */
public record HookService(Store store, String team, Clock clock) {
  /** By name. */
  public record Listed(List<HookStatus> hooks) {}

  /** One hook, with a part of what it has set aside, oldest first. */
  public record Shown(HookStatus hook, List<SetAside> setAside) {}

  /** An event that was given up, with the body that the hook was sent. */
  public record SetAside(String id, String reason, JsonObject event) {}

  /** How many of a hook's events were acted on. */
  public record Acted(String hook, long events) {}

  public Listed list() throws IOException {
    return new Listed(seen().read(tx -> new HookTable(tx).statuses(clock.instant())));
  }

  public Shown show(String name, Page page) throws IOException {
    List<SetAside> aside = new ArrayList<>();
    for (HookBacklog.SetAside stored :
        store
            .database()
            .read(tx -> new HookBacklog(tx, name).setAside(page.offset(), page.limit()))) {
      HookEvent event = HookEvent.of(stored.data());
      aside.add(
          new SetAside(event.id(), stored.reason(), JsonText.parse(event.body()).orElseThrow()));
    }
    return new Shown(statusOf(name), aside);
  }

  /** Has the events that are set aside handed over again, under the same ids. */
  public Acted resend(String name) throws IOException {
    return act(name, tx -> new HookBacklog(tx, name).resend());
  }

  /** Deletes the events that are set aside, and forgets the days that were lost. */
  public Acted clear(String name) throws IOException {
    return act(name, tx -> new HookBacklog(tx, name).clear());
  }

  /**
   * Forgets the hook and deletes its events. One that is being served would silently hear no more.
   */
  public Acted remove(String name) throws IOException {
    Lease lease = Hook.leaseOf(name, store);
    try (Closeable held = lease::release) {
      if (!lease.hold()) {
        throw new RefusedException(
            RefusedException.Rule.HOOK_IN_USE,
            "hook %s is being served: take it out of the settings and restart first"
                .formatted(name));
      }
      return act(name, tx -> new HookTable(tx).remove(name));
    }
  }

  private Acted act(String name, Database.Work<Integer> work) throws IOException {
    return new Acted(
        statusOf(name).name(), store.database().write(Database.Durability.SYNCED, work));
  }

  private HookStatus statusOf(String name) throws IOException {
    return seen()
        .read(tx -> new HookTable(tx).status(name, clock.instant()))
        .orElseThrow(
            () ->
                new RefusedException(
                    RefusedException.Rule.NO_SUCH_MESSAGE,
                    "the queue has no hook named " + BadInputException.quoted(name)));
  }

  private Database seen() {
    return TeamView.of(store.database(), team);
  }
}
