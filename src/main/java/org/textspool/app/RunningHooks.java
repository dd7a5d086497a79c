package org.textspool.app;

import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.textspool.events.HookFolder;
import org.textspool.events.HookStatus;
import org.textspool.hooks.HookSettings;
import org.textspool.hooks.Hooks;
import org.textspool.settings.HookKeys;
import org.textspool.settings.Settings;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.QueueStore;
import org.textspool.util.Disk;

/**
 * The hooks that a process serves, kept in step with its settings. A server's executions may name
 * several queues, and each has its own.
 */
final class RunningHooks {
  /** For a call in flight when the process is told to stop, or the settings change. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  private final Consumer<String> announce;
  private final Map<QueueLayout, Hooks> byQueue = new ConcurrentHashMap<>();
  private final Set<HookFolder> reportedUnset = new HashSet<>();
  private Duration wait = Duration.ZERO;
  private volatile boolean stopping;
  private volatile boolean closing;

  RunningHooks(Consumer<String> announce) {
    this.announce = announce;
  }

  /** Throws if a hook's settings are wrong. */
  static void check(Settings settings) {
    settings.duration(HookKeys.HOOK_WAIT);
    if (!settings.hookNames().isEmpty()) {
      HookSettings.allIn(settings);
    }
  }

  /** Starts, replaces or ends the queue's hooks, as the settings say. */
  void update(Wiring wiring, QueueStore store) throws IOException {
    Settings settings = wiring.settings();
    wait = settings.duration(HookKeys.HOOK_WAIT);
    List<HookSettings> wanted =
        settings.hookNames().isEmpty() ? List.of() : HookSettings.allIn(settings);
    Hooks running = byQueue.get(store.layout());
    if (running != null && !running.match(wanted, store)) {
      running.endWithin(GRACE);
      running.awaitEnd();
      byQueue.remove(store.layout());
    }
    if (!wanted.isEmpty() && !byQueue.containsKey(store.layout())) {
      byQueue.put(store.layout(), new Hooks(wanted, store, wiring.time().clock(), announce));
    }
    for (HookFolder known : HookFolder.allIn(store.layout().state())) {
      if (!settings.hookNames().contains(known.name()) && reportedUnset.add(known)) {
        announce.accept(
            "hook %s is not in these settings, so its events are kept for a process that has it; if it is gone for good, delete %s"
                .formatted(known.name(), known.path()));
      }
    }
  }

  /** Shortens the wait of {@link #close}, also if that has begun. */
  void stop() {
    stopping = true;
    if (closing) {
      byQueue.values().forEach(hooks -> hooks.endWithin(GRACE));
    }
  }

  /** Lets them hand over what they have, within a bound, and says what is left. */
  void close() {
    closing = true;
    byQueue.values().forEach(hooks -> hooks.endWithin(wait));
    if (stopping) {
      stop();
    }
    for (Hooks hooks : byQueue.values()) {
      hooks.awaitEnd();
      try {
        for (HookStatus status : hooks.statuses()) {
          if (status.backlog() > 0) {
            announce.accept(
                "hook %s has %s; the next run hands over what is left"
                    .formatted(status.name(), status.waiting()));
          }
        }
      } catch (IOException e) {
        announce.accept("the hooks' records cannot be read: " + Disk.describe(e));
      }
    }
    byQueue.clear();
  }
}
