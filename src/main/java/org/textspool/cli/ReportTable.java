package org.textspool.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.textspool.search.Amount;
import org.textspool.search.Outcomes;
import org.textspool.search.UsageReport;
import org.textspool.util.Times;

/** A report for a person. Outcomes that nothing had are left out. */
record ReportTable(UsageReport report, Times times) {
  void print(Console console) {
    console.say(
        "From %s until %s (%s)"
            .formatted(
                report.since() == null ? "the start of the history" : times.of(report.since()),
                report.until() == null ? "now" : times.of(report.until()),
                report.timeZone()));
    String by = report.by();
    console.table(by == null ? totals() : divided(by));
    if (report.replies() + report.optOuts() > 0) {
      console.say("Replies: %d. Opt-outs: %d.".formatted(report.replies(), report.optOuts()));
    }
    if (report.inDoubt() > 0) {
      console.say(
          "Apart from these, %s in doubt, with %s, may have been billed."
              .formatted(
                  Words.count(report.inDoubt(), "attempt"),
                  Words.count(report.inDoubtSegments(), "segment")));
    }
    if (report.withoutSegments() > 0) {
      console.say(
          "The segments leave out %s, for which the history has none."
              .formatted(Words.count(report.withoutSegments(), "sent message")));
    }
    if (report.historyBegins() != null && report.since() != null) {
      console.say("The history has nothing from before " + times.of(report.historyBegins()) + ".");
    }
  }

  private List<List<String>> totals() {
    List<List<String>> rows = new ArrayList<>(List.of(List.of("OUTCOME", "MESSAGES", "SEGMENTS")));
    for (String outcome : outcomes()) {
      Amount amount = report.total().amount(outcome);
      rows.add(
          List.of(outcome, String.valueOf(amount.messages()), String.valueOf(amount.segments())));
    }
    return rows;
  }

  private List<List<String>> divided(String by) {
    List<String> others = outcomes().stream().skip(1).toList();
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        Stream.concat(Stream.of(by, "sent", "segments"), others.stream())
            .map(name -> name.toUpperCase(Locale.ROOT))
            .toList());
    for (UsageReport.Row row :
        Stream.concat(report.rows().stream(), Stream.of(report.total())).toList()) {
      rows.add(
          Stream.<Object>concat(
                  Stream.of(row.key(), row.sent(), row.segments()),
                  others.stream().map(outcome -> row.amount(outcome).messages()))
              .map(String::valueOf)
              .toList());
    }
    return rows;
  }

  private List<String> outcomes() {
    return UsageReport.OUTCOMES.stream()
        .filter(
            outcome ->
                outcome.equals(Outcomes.SENT)
                    || (!outcome.equals(UsageReport.IN_DOUBT)
                        && report.total().amount(outcome).messages() > 0))
        .toList();
  }
}
