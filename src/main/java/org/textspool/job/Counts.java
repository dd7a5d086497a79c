package org.textspool.job;

import jakarta.json.JsonObject;
import jakarta.json.stream.JsonGenerator;
import org.textspool.util.JsonText;

/**
 * A run in numbers.
 *
 * @param inDoubt attempts, not messages: each such message also has one of the outcomes
 * @param waiting files that were due and could not be taken, or are paused
 * @param notDue messages left for their send time, their back-off or the end of quiet hours, or by
 *     a limit
 * @param duplicate removed for their dedup key or as repeats
 * @param limited of those not due, the ones that a limit keeps back
 */
public record Counts(
    long sent,
    long deferred,
    long failed,
    long held,
    long inDoubt,
    long waiting,
    long notDue,
    long duplicate,
    long limited) {
  /** The kind of the {@link MessageReport} of a message that a limit keeps back. */
  public static final String LIMITED = "limited";

  public static final Counts ZERO = new Counts(0, 0, 0, 0, 0, 0, 0, 0, 0);

  public boolean leftAnyBehind() {
    return deferred + failed + held + waiting > 0;
  }

  /** Over two executions. What is still in the queue is counted as the later one found it. */
  Counts then(Counts later, long stillDeferred) {
    return new Counts(
        sent + later.sent,
        stillDeferred,
        failed + later.failed,
        held + later.held,
        inDoubt + later.inDoubt,
        later.waiting,
        later.notDue,
        duplicate + later.duplicate,
        later.limited);
  }

  public void writeTo(JsonGenerator json) {
    json.write("sent", sent)
        .write("deferred", deferred)
        .write("failed", failed)
        .write("held", held)
        .write("inDoubt", inDoubt)
        .write("waiting", waiting)
        .write("notDue", notDue)
        .write("duplicate", duplicate)
        .write(LIMITED, limited);
  }

  public static Counts from(JsonObject json) {
    return new Counts(
        JsonText.number(json, "sent"),
        JsonText.number(json, "deferred"),
        JsonText.number(json, "failed"),
        JsonText.number(json, "held"),
        JsonText.number(json, "inDoubt"),
        JsonText.number(json, "waiting"),
        JsonText.number(json, "notDue"),
        json.getInt("duplicate", 0),
        json.getInt(LIMITED, 0));
  }
}
