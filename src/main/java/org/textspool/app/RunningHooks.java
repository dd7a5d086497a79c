package org.textspool.app;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.textspool.hooks.Hook;
import org.textspool.hooks.HookSettings;
import org.textspool.settings.HookKeys;
import org.textspool.settings.Settings;
import org.textspool.spool.QueueLayout;
import org.textspool.store.Database;
import org.textspool.store.HookTable;
import org.textspool.store.Store;
import org.textspool.util.Disk;

/**
 * The hooks that a process serves, kept in step with its settings. A server's executions may name
 * several queues, and each has its own.
 */
final class RunningHooks {
  /** For a call in flight when the process is told to stop, or the settings change. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  private final Consumer<String> announce;
  private final Map<QueueLayout, Served> byQueue = new ConcurrentHashMap<>();
  private final Set<String> reportedUnset = new HashSet<>();
  private Duration wait = Duration.ZERO;
  private volatile boolean stopping;
  private volatile boolean closing;

  private record Served(List<HookSettings> settings, Store store, Clock clock, List<Hook> hooks) {
    void endWithin(Duration time) {
      hooks.forEach(hook -> hook.endWithin(time));
    }
  }

  RunningHooks(Consumer<String> announce) {
    this.announce = announce;
  }

  /** Throws if a hook's settings are wrong. */
  static void check(Settings settings) {
    settings.duration(HookKeys.HOOK_WAIT);
    hooksIn(settings);
  }

  /** Starts, replaces or ends the queue's hooks, as the settings say. */
  void update(Settings settings, QueueLayout queue, Store store, Clock clock) throws IOException {
    wait = settings.duration(HookKeys.HOOK_WAIT);
    List<HookSettings> wanted = hooksIn(settings);
    Served running = byQueue.get(queue);
    if (running != null && !(running.settings().equals(wanted) && running.store().equals(store))) {
      running.endWithin(GRACE);
      running.hooks().forEach(Hook::awaitEnd);
      byQueue.remove(queue);
    }
    if (!wanted.isEmpty() && !byQueue.containsKey(queue)) {
      byQueue.put(queue, start(wanted, store, clock));
    }
    for (String known : store.database().read(tx -> new HookTable(tx).names())) {
      if (wanted.stream().noneMatch(hook -> hook.name().equals(known))
          && reportedUnset.add(known)) {
        announce.accept(
            "hook %s is not in these settings, so its events are kept for a process that has it; if it is gone for good, use 'textspool hook remove %1$s'"
                .formatted(known));
      }
    }
  }

  /** Shortens the wait of {@link #close}, also if that has begun. */
  void stop() {
    stopping = true;
    if (closing) {
      byQueue.values().forEach(served -> served.endWithin(GRACE));
    }
  }

  /** Lets them hand over what they have, within a bound, and says what is left. */
  void close() {
    closing = true;
    byQueue.values().forEach(served -> served.endWithin(wait));
    if (stopping) {
      stop();
    }
    for (Served served : byQueue.values()) {
      served.hooks().forEach(Hook::awaitEnd);
      try {
        announceBacklogs(served);
      } catch (IOException e) {
        announce.accept("the hooks' records cannot be read: " + Disk.describe(e));
      }
    }
    byQueue.clear();
  }

  /** A queue without hooks loads none of their classes. */
  private static List<HookSettings> hooksIn(Settings settings) {
    return settings.hasHooks() ? HookSettings.allIn(settings) : List.of();
  }

  /** Every event from now on is kept for them. */
  private Served start(List<HookSettings> wanted, Store store, Clock clock) throws IOException {
    List<Hook> hooks = new ArrayList<>();
    for (HookSettings hook : wanted) {
      store.database().change(Database.Durability.SYNCED, hook::register);
      hooks.add(new Hook(hook, store, clock, announce));
    }
    hooks.forEach(Hook::start);
    return new Served(wanted, store, clock, hooks);
  }

  private void announceBacklogs(Served served) throws IOException {
    Instant now = served.clock().instant();
    for (HookSettings hook : served.settings()) {
      served
          .store()
          .database()
          .read(tx -> new HookTable(tx).status(hook.name(), now))
          .filter(status -> status.backlog() > 0)
          .ifPresent(
              status ->
                  announce.accept(
                      "hook %s has %s; the next run hands over what is left"
                          .formatted(status.name(), status.waiting())));
    }
  }
}
