package org.textspool.job;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.textspool.format.Mentions;
import org.textspool.message.FileName;
import org.textspool.message.Pause;
import org.textspool.store.Database;
import org.textspool.store.MessageRow;
import org.textspool.store.Nodes;
import org.textspool.util.Times;

/** Counts what happens, for the present execution's report. */
public final class RunStats {
  private final Map<String, Long> counts = new HashMap<>();
  private final List<MessageReport> reports = new ArrayList<>();
  private final Set<String> notices = new LinkedHashSet<>();
  private final Set<FileName> waiting = new HashSet<>();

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

  public synchronized Counts counts() {
    return counts(0);
  }

  /** The execution's so far. */
  public synchronized Report report() {
    return new Report(counts(0), List.copyOf(reports), List.copyOf(notices), null);
  }

  synchronized void count(Outcome outcome, MessageRow row) {
    if (outcome == Outcome.SENT) {
      counts.merge(outcome.label(), 1L, Long::sum);
    } else if (outcome != Outcome.AGAIN && outcome != Outcome.UNTRIED) {
      add(MessageReport.of(outcome.label(), row, row.reason()));
    }
  }

  public void countLimited(MessageRow row, String limit) {
    add(MessageReport.of(Counts.LIMITED, row, limit));
  }

  /** They count as left waiting. */
  public synchronized void countPaused(List<Pause> pauses, long messages) {
    pauses.forEach(pause -> notices.add(pause.describe(Times.UTC)));
    counts.merge(MessageReport.WAITING, messages, Long::sum);
  }

  /** For a message in doubt that evidence has made a sent one, so that it is deferred no more. */
  public synchronized void countSettled(String id) {
    String deferred = Outcome.DEFERRED.label();
    if (reports.removeIf(report -> report.kind().equals(deferred) && id.equals(report.id()))) {
      counts.merge(deferred, -1L, Long::sum);
    }
    counts.merge(Outcome.SENT.label(), 1L, Long::sum);
  }

  /**
   * Keeps out of the report whoever was erased meanwhile, and what is about nobody in particular if
   * it may be about them. Their messages still count.
   */
  public void forgetErased(Database database, String node) throws IOException {
    if (!database.read(tx -> new Nodes(tx).erased(node)).isEmpty()) {
      List<String> named =
          report().details().stream().map(MessageReport::to).filter(Objects::nonNull).toList();
      Set<String> erased =
          database.write(Database.Durability.LAZY, tx -> new Nodes(tx).takeErased(node, named));
      synchronized (this) {
        Report rest = report().without(erased::contains, Mentions::mayHoldANumber);
        reports.retainAll(rest.details());
        notices.retainAll(rest.notices());
      }
    }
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
