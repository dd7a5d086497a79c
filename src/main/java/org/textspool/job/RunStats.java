package org.textspool.job;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.message.FileName;
import org.textspool.spool.ClaimedFile;
import org.textspool.spool.MessageReport;
import org.textspool.util.Time;

/** Counts what happens: for the present execution's report, and since the queue was taken. */
public final class RunStats {
  private final Time time;
  private final Map<String, Long> counts = new HashMap<>();
  private final List<MessageReport> reports = new ArrayList<>();
  private final Set<String> notices = new LinkedHashSet<>();
  private final Set<FileName> waiting = new HashSet<>();
  private final Map<String, Map<String, Long>> attemptsByGateway = new HashMap<>();
  private long sentEver;
  private @Nullable Instant lastSuccess;

  public RunStats(Time time) {
    this.time = time;
  }

  public synchronized void add(MessageReport report) {
    int most =
        report.kind().equals(MessageReport.IN_DOUBT) ? Report.MOST_IN_DOUBT : Report.MOST_OF_A_KIND;
    if (counts.merge(report.kind(), 1L, Long::sum) <= most) {
      reports.add(report);
    }
  }

  /** Answers whether it is new to this execution. */
  public synchronized boolean addNotice(String text) {
    return notices.size() < Report.MOST_NOTICES && notices.add(text);
  }

  /** Whether there is anything to report. */
  public synchronized boolean hasNews() {
    return !counts.isEmpty() || !notices.isEmpty();
  }

  public synchronized long sentEver() {
    return sentEver;
  }

  public synchronized @Nullable Instant lastSuccess() {
    return lastSuccess;
  }

  public synchronized Map<String, Long> attemptsAt(String gateway) {
    return new TreeMap<>(attemptsByGateway.getOrDefault(gateway, Map.of()));
  }

  public synchronized Counts counts() {
    return counts(0);
  }

  /** The execution's so far. */
  public synchronized Report report() {
    return new Report(counts(0), List.copyOf(reports), List.copyOf(notices), null);
  }

  synchronized void count(Outcome outcome, ClaimedFile file, String reason) {
    if (outcome == Outcome.SENT) {
      counts.merge(outcome.label(), 1L, Long::sum);
      sentEver++;
      lastSuccess = time.now();
    } else if (outcome != Outcome.AGAIN) {
      add(MessageReport.of(outcome.label(), file, reason));
    }
  }

  /** For a message in doubt that evidence has made a sent one, so that it is deferred no more. */
  public synchronized void countSettled(String id) {
    String deferred = Outcome.DEFERRED.label();
    if (reports.removeIf(report -> report.kind().equals(deferred) && id.equals(report.id()))) {
      counts.merge(deferred, -1L, Long::sum);
    }
    counts.merge(Outcome.SENT.label(), 1L, Long::sum);
    sentEver++;
  }

  synchronized void countAttempt(String gateway, Event result) {
    attemptsByGateway
        .computeIfAbsent(gateway, name -> new HashMap<>())
        .merge(result.label(), 1L, Long::sum);
  }

  synchronized void leftWaiting(FileName name, String reason) {
    if (waiting.add(name)) {
      add(new MessageReport(MessageReport.WAITING, name.toString(), null, null, reason));
    }
  }

  /** The report of an execution, after which counting starts again. */
  synchronized Report closeExecution(long later, @Nullable String problem) {
    Report report = new Report(counts(later), List.copyOf(reports), List.copyOf(notices), problem);
    counts.clear();
    reports.clear();
    notices.clear();
    waiting.clear();
    return report;
  }

  private Counts counts(long later) {
    long deferred = countOf(Outcome.DEFERRED.label());
    return new Counts(
        countOf(Outcome.SENT.label()),
        deferred,
        countOf(Outcome.FAILED.label()),
        countOf(Outcome.HELD.label()),
        countOf(MessageReport.IN_DOUBT),
        countOf(MessageReport.WAITING),
        Math.max(0, later - deferred),
        countOf(Outcome.DUPLICATE.label()),
        countOf(Counts.LIMITED));
  }

  private long countOf(String kind) {
    return counts.getOrDefault(kind, 0L);
  }
}
