package org.textspool.job;

import jakarta.batch.api.BatchProperty;
import jakarta.batch.api.chunk.AbstractItemReader;
import jakarta.batch.runtime.context.StepContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.policy.Validation;
import org.textspool.routing.Gateway;
import org.textspool.schedule.Disposition;
import org.textspool.schedule.Lease;
import org.textspool.schedule.QueueEntry;
import org.textspool.spool.ClaimedFile;
import org.textspool.spool.JournalEntry;
import org.textspool.spool.UnusableFileException;

/**
 * Takes the next file of its shard, or of another that needs it more, claims it and reads it. It
 * keeps no checkpoint: the directory and the journal are that.
 *
 * <p>Here and in the other artifacts, a fault of the disk stops the run and is not thrown, so that
 * every partition still records what it has in flight.
 */
@Named("textspoolReader")
@Dependent
public class QueueReader extends AbstractItemReader {
  private static final Duration RETRY_UNUSABLE = Duration.ofMinutes(5);

  @Inject StepContext step;
  @Inject Runs runs;

  @Inject
  @BatchProperty(name = "execution")
  String execution;

  @Inject
  @BatchProperty(name = "shard")
  String shard;

  @Override
  public void open(@Nullable Serializable checkpoint) {
    step.setTransientUserData(
        new Worker(runs.of(Long.parseLong(execution)), Integer.parseInt(shard)));
  }

  @Override
  public @Nullable Object readItem() {
    return next(Worker.of(step));
  }

  /** A worker that leaves before the end was stopped by the runtime, and takes the others along. */
  @Override
  public void close() {
    if (step.getTransientUserData() instanceof Worker worker) {
      if (!worker.run().isOver()) {
        worker.run().stop(StopReason.STOPPED);
      }
      worker.takeLease();
      DeletingWriter.deleteSent(worker);
    }
  }

  /** Null once the run is over. */
  static @Nullable ClaimedMessage next(Worker worker) {
    Run run = worker.run();
    while (true) {
      while (!worker.awaitBriefly()) {
        DeletingWriter.deleteSent(worker);
      }
      Lease lease = worker.takeLease();
      if (lease == null) {
        return null;
      }
      Disposition otherwise = Disposition.CHANGED;
      try {
        ClaimedMessage message = claim(run, lease);
        if (message != null) {
          return message;
        }
      } catch (UnusableFileException e) {
        run.leftWaiting(lease.entry().name(), String.valueOf(e.getMessage()));
        otherwise = new Disposition.NotBefore(run.now().plus(RETRY_UNUSABLE));
      } catch (IOException | RuntimeException | Error e) {
        run.stop(StopReason.after(e));
      }
      run.scheduler().release(lease, otherwise);
    }
  }

  /** Only what is read after the claim counts. Null if that does not fit the lease any more. */
  private static @Nullable ClaimedMessage claim(Run run, Lease lease) throws IOException {
    QueueEntry entry = lease.entry();
    run.validator().rules().refresh();
    ClaimedFile file = run.spool().claim(entry.name(), entry.version()).orElse(null);
    if (file == null) {
      return null;
    }
    if (DoubtCheck.isProven(run, file.earlier())) {
      run.spool().putBack(file.claim());
      return null;
    }
    Instant now = run.now();
    QueueEntry.Parsed parsed = entry.parsed();
    JournalEntry past = file.earlier();
    Validation validation =
        parsed != null && past == null && parsed.bytes().equals(file.bytes())
            ? run.validator().recheck(parsed.sendable(), now)
            : run.validator()
                .validate(entry.name(), entry.version(), file.bytes().array(), past, now);
    validation = DoubtCheck.afterSilence(past, validation, now);
    Message message = validation.message();
    if (!(validation instanceof Validation.Sendable sendable)) {
      return new ClaimedMessage(
          lease, file.holding(message, message == null ? null : message.from()), validation);
    }
    Gateway gateway = lease.gateway();
    Instant notBefore = past == null ? null : past.notBefore();
    boolean fitsLease =
        gateway != null
            && sendable.route().contains(gateway)
            && (notBefore == null || !notBefore.isAfter(now));
    String sender =
        gateway == null
            ? sendable.message().from()
            : gateway.transport().sender(sendable.message()).orElse(null);
    return GuardCheck.apply(
        run, new ClaimedMessage(lease, file.holding(message, sender), validation), fitsLease);
  }
}
