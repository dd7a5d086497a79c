package org.textspool.app;

import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.textspool.settings.SettingsException;
import org.textspool.spool.Enqueuer;
import org.textspool.store.DatabaseException;
import org.textspool.util.Disk;

/**
 * Builds the use cases that queue messages, act on them or check them. A front end asks for one at
 * each request, since a server's settings can change.
 */
public final class UseCases {
  private final Supplier<Wiring> present;

  private interface Upkeep {
    void run(RequestEnqueuer requests) throws IOException;
  }

  public UseCases(Supplier<Wiring> present) {
    this.present = present;
  }

  public Users users() throws IOException {
    return new Users(present.get().openStore().database());
  }

  public EnqueueService enqueueing() {
    Wiring wiring = present.get();
    return new EnqueueService(
        wiring.layout().root(), wiring.reader(), wiring.settings(), wiring.time().clock());
  }

  public Drafts drafts() {
    return new Drafts(enqueueing());
  }

  public IntakeService intake() throws IOException {
    return new IntakeService(enqueueing(), requests(present.get()));
  }

  public AlertService alerts() throws IOException {
    return new AlertService(intake(), enqueueing(), present.get().settings());
  }

  public ImportService imports() {
    Wiring wiring = present.get();
    return new ImportService(
        wiring.layout().root(),
        wiring.settings(),
        wiring.time().clock(),
        id -> messageActions(wiring).noteTakenBack(id));
  }

  public Uploads uploads() {
    return new Uploads(imports(), present.get().charset());
  }

  public ActionService actions() throws IOException {
    Wiring wiring = present.get();
    MessageActions actions = messageActions(wiring);
    return new ActionService(new QueueService(() -> wiring).search(), actions, wiring.settings());
  }

  /** A database that cannot be used is among the findings. */
  public QueueCheck.Result check() throws IOException {
    Wiring wiring = present.get();
    try {
      return new QueueCheck(wiring.readStore(), wiring.layout()).run();
    } catch (DatabaseException e) {
      return new QueueCheck.Result(false, List.of(Disk.describe(e) + "."), List.of());
    }
  }

  /** Whether a message could be stored now. */
  public boolean isReady() {
    try {
      return new Enqueuer(present.get().layout().root(), Clock.systemUTC()).hasRoom();
    } catch (IOException | SettingsException e) {
      return false;
    }
  }

  /** Has requests finished that a crash cut off, on any node, and old keys forgotten. */
  public List<Future<?>> scheduleUpkeep(ScheduledExecutorService timer) {
    return List.of(
        timer.scheduleWithFixedDelay(
            () -> attempt(RequestEnqueuer::recover), 1, 10, TimeUnit.SECONDS),
        timer.scheduleWithFixedDelay(
            () -> attempt(RequestEnqueuer::forgetExpiredKeys), 1, 60, TimeUnit.MINUTES));
  }

  static RequestEnqueuer requests(Wiring wiring) throws IOException {
    return new RequestEnqueuer(
        wiring.layout(), () -> wiring.openStore().database(), wiring.time().clock());
  }

  private static MessageActions messageActions(Wiring wiring) throws IOException {
    return new MessageActions(
        wiring.openStore(),
        wiring.layout(),
        wiring.reader(),
        wiring.history(),
        wiring.time().clock());
  }

  /** Throws nothing, which would cancel every later round. */
  private void attempt(Upkeep task) {
    try {
      task.run(requests(present.get()));
    } catch (SettingsException e) {
      Logger.getLogger("textspool").log(Level.FINE, "There is no queue to look after yet", e);
    } catch (IOException | RuntimeException e) {
      Logger.getLogger("textspool")
          .warning("The stored requests cannot be tidied, which will be tried again: " + e);
    }
  }
}
