package org.textspool.delivery;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.message.FileName;
import org.textspool.util.Time;

/** Counts outcomes as they come, and passes them on to the observer in that order. */
final class Tally {
  private final Observer observer;
  private final Time time;
  private final Map<String, Long> counts = new HashMap<>();
  private final List<MessageReport> details = new ArrayList<>();
  private final Set<String> notices = new LinkedHashSet<>();
  private final Set<FileName> waiting = new HashSet<>();
  private int sequence;
  private long sentEver;
  private @Nullable Instant lastSuccess;

  Tally(Observer observer, Time time) {
    this.observer = observer;
    this.time = time;
  }

  /** Returns the message's number in the run, which it keeps over its tries. */
  synchronized int start(int worker, Progress progress, String addressee) {
    if (progress.sequence == 0) {
      progress.sequence = ++sequence;
    }
    observer.started(worker, progress.sequence, addressee);
    return progress.sequence;
  }

  synchronized void end(int worker, int number, String addressee, Outcome outcome, String reason) {
    observer.ended(worker, number, addressee, outcome, reason);
  }

  synchronized void count(Outcome outcome, Parcel parcel, String reason) {
    if (outcome == Outcome.SENT) {
      counts.merge(Event.SENT.label(), 1L, Long::sum);
      sentEver++;
      lastSuccess = time.now();
    } else if (outcome != Outcome.AGAIN) {
      add(MessageReport.of(outcome.label(), parcel, reason));
    }
  }

  synchronized void add(MessageReport detail) {
    int most =
        detail.kind().equals(MessageReport.IN_DOUBT) ? Report.MOST_IN_DOUBT : Report.MOST_OF_A_KIND;
    if (counts.merge(detail.kind(), 1L, Long::sum) <= most) {
      details.add(detail);
    }
  }

  synchronized void leftWaiting(FileName name, String reason) {
    if (waiting.add(name)) {
      add(new MessageReport(MessageReport.WAITING, name.toString(), null, null, reason));
    }
  }

  /** For now and for the report, once however often it happens. */
  synchronized void notice(String text) {
    if (notices.size() < Report.MOST_NOTICES && notices.add(text)) {
      observer.announce(text);
    }
  }

  /** For now only. */
  synchronized void announce(String news) {
    observer.announce(news);
  }

  synchronized boolean hasNews() {
    return !counts.isEmpty() || !notices.isEmpty();
  }

  synchronized long sentEver() {
    return sentEver;
  }

  synchronized @Nullable Instant lastSuccess() {
    return lastSuccess;
  }

  synchronized Report report() {
    return report(0, null);
  }

  /** The report of an execution, after which counting starts again. */
  synchronized Report closeExecution(long notDue, @Nullable String problem) {
    Report report = report(notDue, problem);
    counts.clear();
    details.clear();
    notices.clear();
    waiting.clear();
    return report;
  }

  private Report report(long later, @Nullable String problem) {
    long deferred = countOf(Outcome.DEFERRED.label());
    Counts totals =
        new Counts(
            countOf(Outcome.SENT.label()),
            deferred,
            countOf(Outcome.FAILED.label()),
            countOf(Outcome.HELD.label()),
            countOf(MessageReport.IN_DOUBT),
            countOf(MessageReport.WAITING),
            Math.max(0, later - deferred));
    return new Report(totals, List.copyOf(details), List.copyOf(notices), problem);
  }

  private long countOf(String kind) {
    return counts.getOrDefault(kind, 0L);
  }
}
