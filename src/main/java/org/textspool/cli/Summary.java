package org.textspool.cli;

import jakarta.batch.runtime.BatchStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.textspool.job.Counts;
import org.textspool.job.Execution;
import org.textspool.job.MessageReport;
import org.textspool.job.Report;
import org.textspool.util.Durations;

/** The end of a run, for a person. */
record Summary(Console console) {
  private static final int NAMED_FOR_A_REASON = 5;

  static String headline(Execution execution) {
    Counts counts = execution.report().counts();
    StringJoiner parts = new StringJoiner(", ").add(counts.sent() + " sent");
    addIfAny(parts, counts.deferred(), "deferred");
    addIfAny(parts, counts.failed(), "failed");
    addIfAny(parts, counts.held(), "held");
    addIfAny(parts, counts.waiting(), "left waiting");
    if (counts.duplicate() > 0) {
      parts.add(Words.count(counts.duplicate(), "duplicate"));
    }
    addIfAny(parts, counts.limited(), "kept back by a limit");
    addIfAny(parts, counts.notDue() - counts.limited(), "not due yet");
    if (counts.inDoubt() > 0) {
      parts.add(Words.count(counts.inDoubt(), "attempt") + " in doubt");
    }
    return (execution.id() == 0 ? "" : "Execution " + execution.id() + " ")
        + execution.status()
        + ": "
        + parts;
  }

  void print(Execution execution, Duration took) {
    Report report = execution.report();
    console.say(headline(execution) + " (" + Durations.format(took) + ")");
    Map<String, List<MessageReport>> byReason = new TreeMap<>();
    for (MessageReport detail : report.details()) {
      byReason
          .computeIfAbsent(detail.kind() + ": " + detail.reason(), reason -> new ArrayList<>())
          .add(detail);
    }
    byReason.forEach(this::printReason);
    report.notices().forEach(notice -> console.say("  note: " + notice));
    if (report.counts().leftAnyBehind() || report.counts().limited() > 0) {
      console.say("'textspool list' shows all that is left, and why.");
    }
    if (report.problem() != null) {
      console.warn(report.problem());
    }
    if (execution.status() != BatchStatus.COMPLETED && execution.id() > 0) {
      console.say(
          "What was not sent is still queued; 'textspool run' or 'textspool restart' goes on with"
              + " it.");
    }
  }

  /** Those in doubt are all named, since each may have reached a person twice. */
  private void printReason(String reason, List<MessageReport> details) {
    console.say("  " + reason);
    int named =
        details.get(0).kind().equals(MessageReport.IN_DOUBT) ? details.size() : NAMED_FOR_A_REASON;
    details.stream()
        .limit(named)
        .forEach(
            detail ->
                console.say(
                    "    " + detail.file() + (detail.to() == null ? "" : "  " + detail.to())));
    if (details.size() > named) {
      console.say("    and more");
    }
  }

  private static void addIfAny(StringJoiner parts, long count, String words) {
    if (count > 0) {
      parts.add(count + " " + words);
    }
  }
}
