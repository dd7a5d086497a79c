package org.textspool.job;

import static java.util.Objects.requireNonNull;

import jakarta.batch.api.BatchProperty;
import jakarta.batch.api.chunk.AbstractItemReader;
import jakarta.batch.runtime.context.StepContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.AccessDeniedException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.policy.Clearance;
import org.textspool.policy.Planner;
import org.textspool.policy.Validation;
import org.textspool.schedule.Assignment;
import org.textspool.spool.Claim;
import org.textspool.spool.FileVersion;
import org.textspool.spool.Place;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.UnusableFileException;
import org.textspool.store.Attempt;
import org.textspool.store.Backlog;
import org.textspool.store.Database;
import org.textspool.store.MessageRow;
import org.textspool.store.Past;
import org.textspool.util.BadInputException;
import org.textspool.util.Sha256;

/**
 * Takes the next message of its shard, or of another that needs it more, claims its file and reads
 * it. It keeps no checkpoint: the database is that.
 *
 * <p>Here and in the other artifacts, a fault of the disk stops the run and is not thrown, so that
 * every partition still records what it has in flight.
 */
@Named("textspoolReader")
@Dependent
public class QueueReader extends AbstractItemReader {
  private static final Duration RETRY_UNUSABLE = Duration.ofMinutes(5);

  private static final long LONGEST_WAIT_NANOS = 2_500_000_000L;

  /** An item that only ends its chunk, so that no sent file stays undeleted during a long wait. */
  private static final Object PAUSE = "pause";

  @Inject StepContext step;
  @Inject Runs runs;

  @Inject
  @BatchProperty(name = "execution")
  String execution;

  @Inject
  @BatchProperty(name = "shard")
  String shard;

  /**
   * What it works with.
   *
   * @param changed is told of a file that is not as its row says
   */
  public record Tools(
      Mover mover, AttemptRecorder attempts, DoubtLookUp lookUp, Consumer<FileName> changed) {}

  @Override
  public void open(@Nullable Serializable checkpoint) {
    step.setTransientUserData(
        runs.of(Long.parseLong(execution)).newWorker(Integer.parseInt(shard)));
  }

  /** Null once the run is over. */
  @Override
  public @Nullable Object readItem() {
    Worker worker = Worker.of(step);
    while (true) {
      long began = System.nanoTime();
      while (!worker.awaitBriefly()) {
        if (worker.hasUnwritten() && System.nanoTime() - began > LONGEST_WAIT_NANOS) {
          return PAUSE;
        }
      }
      Assignment assignment = worker.takeAssignment();
      if (assignment == null) {
        return null;
      }
      try {
        ClaimedMessage message = claim(worker, worker.tools().reader(), assignment);
        if (message != null) {
          return message;
        }
      } catch (IOException | RuntimeException | Error e) {
        worker.run().stop(StopReason.after(e));
      }
      worker.release(assignment);
    }
  }

  @Override
  public void close() {
    if (step.getTransientUserData() instanceof Worker worker) {
      worker.leave();
    }
  }

  /** Null if the file does not become an item, and so counts in no step metric. */
  private static @Nullable ClaimedMessage claim(Worker worker, Tools tools, Assignment assignment)
      throws IOException {
    MessageRow row = assignment.entry().row();
    FileName name = row.file().name();
    Mover mover = tools.mover();
    tools.attempts().planner().validator().rules().refresh();
    Claim claim;
    try {
      claim = mover.claims().claim(Place.QUEUE, name, row.id()).orElse(null);
    } catch (UnusableFileException e) {
      worker.run().leftWaiting(name, String.valueOf(e.getMessage()));
      Instant later = tools.attempts().clock().instant().plus(RETRY_UNUSABLE);
      mover
          .database()
          .change(Database.Durability.LAZY, tx -> new Backlog(tx).keepBack(row.id(), null, later));
      return null;
    }
    ClaimedMessage message = claim == null ? null : read(tools, assignment, claim);
    if (message == null) {
      if (claim != null) {
        mover.giveBack(claim, mover.member().token());
      }
      tools.changed().accept(name);
      return null;
    }
    if (message.gateway() != null) {
      return new DigestReader(
              mover.database(), mover.claims().layout(), tools.attempts().planner().validator())
          .gather(message, tools.attempts().clock().instant());
    }
    return message.validation() instanceof Validation.Unsendable
        ? message
        : review(worker, tools, message);
  }

  /** Only what is read after the claim counts. Null if that is not the message that was meant. */
  private static @Nullable ClaimedMessage read(Tools tools, Assignment assignment, Claim claim)
      throws IOException {
    MessageRow seen = assignment.entry().row();
    MessageRow.File was = seen.file();
    FileVersion version = FileVersion.of(claim.path()).orElse(null);
    byte[] content;
    try {
      content = version == null ? null : QueueFolder.read(claim.path(), MessageReader.MAX_BYTES);
    } catch (AccessDeniedException e) {
      return null;
    }
    if (version == null || content == null || !Sha256.hex(content).equals(was.sha256())) {
      return null;
    }
    MessageRow row =
        seen.with(
            new MessageRow.File(was.place(), was.name(), version, was.sha256(), was.queuedAt()),
            seen.facts());
    Planner planner = tools.attempts().planner();
    Instant now = tools.attempts().clock().instant();
    Message written = null;
    Validation validation;
    try {
      written = planner.validator().reader().read(claim.name().original().toString(), content);
      validation = planner.validator().validate(written, was.queued(), row.past(), now);
    } catch (BadInputException e) {
      validation = new Validation.Unsendable(null, e.reason());
    }
    Instant notBefore = row.notBefore();
    boolean due = notBefore == null || !notBefore.isAfter(now);
    if (row.past().awaitsEvidence() && (due || validation instanceof Validation.Unsendable)) {
      tools.lookUp().ask(row);
      validation = afterSilence(row.past(), validation);
    }
    boolean asPlanned =
        due
            && validation instanceof Validation.Sendable
            && planner.plan(validation).equals(row.plan());
    return new ClaimedMessage(
        assignment, row, claim, written, validation, asPlanned ? assignment.gateway() : null);
  }

  /** Applies the policy that has waited for evidence, if that is to hold the message. */
  private static Validation afterSilence(Past past, Validation validation) {
    Attempt last = requireNonNull(past.last());
    return last.policy()
        .reasonToHold(past.attempts(), last.reason())
        .<Validation>map(why -> new Validation.Unsendable(validation.message(), why, true))
        .orElse(validation);
  }

  /** For a message that could be sent, but was not planned to be: most likely a duplicate. */
  private static @Nullable ClaimedMessage review(Worker worker, Tools tools, ClaimedMessage message)
      throws IOException {
    Instant now = tools.attempts().clock().instant();
    Clearance clearance =
        tools
            .mover()
            .database()
            .read(tx -> tools.attempts().planner().guard().review(tx, message.row(), now));
    if (clearance instanceof Clearance.Refused) {
      return message;
    }
    AttemptRecorder.Result result = tools.attempts().begin(message, null, worker.run().execution());
    worker.settle(message, result, tools.mover());
    return null;
  }
}
