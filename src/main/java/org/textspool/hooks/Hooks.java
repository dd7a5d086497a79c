package org.textspool.hooks;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.textspool.events.HookFolder;
import org.textspool.events.HookStatus;
import org.textspool.spool.QueueStore;

/** The hooks of one queue, at work. Nothing that sends a message calls or waits for them. */
public final class Hooks {
  private final List<HookSettings> settings;
  private final QueueStore store;
  private final Clock clock;
  private final List<Hook> hooks = new ArrayList<>();

  /** Every event from now on is kept for them. The store need not stay open. */
  public Hooks(
      List<HookSettings> settings, QueueStore store, Clock clock, Consumer<String> announce)
      throws IOException {
    this.settings = settings;
    this.store = store;
    this.clock = clock;
    store.layout().prepare();
    for (HookSettings hook : settings) {
      HookFolder folder = folderOf(hook);
      folder.register(hook.types());
      hooks.add(new Hook(hook, folder, store.hookLock(folder.path(), clock), clock, announce));
    }
    hooks.forEach(Hook::start);
  }

  /** Whether new ones would be the same, and be locked in the same way. */
  public boolean match(List<HookSettings> wanted, QueueStore now) {
    return settings.equals(wanted) && store.getClass().equals(now.getClass());
  }

  /** Has them hand over what they can within this time, and then end. Returns at once. */
  public void endWithin(Duration time) {
    hooks.forEach(hook -> hook.endWithin(time));
  }

  public void awaitEnd() {
    try {
      for (Hook hook : hooks) {
        hook.awaitEnd();
      }
    } catch (InterruptedException e) {
      endWithin(Duration.ZERO);
      Thread.currentThread().interrupt();
    }
  }

  public List<HookStatus> statuses() throws IOException {
    List<HookStatus> all = new ArrayList<>();
    for (HookSettings hook : settings) {
      all.add(HookStatus.of(folderOf(hook), clock));
    }
    return all;
  }

  private HookFolder folderOf(HookSettings hook) {
    return new HookFolder(store.layout().state(), hook.name());
  }
}
