package org.textspool.search;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.jspecify.annotations.Nullable;
import org.textspool.store.Transaction;
import org.textspool.util.BadInputException;
import org.textspool.util.Printable;

/**
 * What went in a period, to check a bill by. Each event counts at its own time.
 *
 * @param sent includes those that a receipt has since called delivered or undelivered
 * @param withoutSegments those of the sent whose segments the history does not give
 * @param inDoubt attempts that are not among the sent, and may have been billed
 * @param optOuts the STOPs that put a number on the list, and its other entries of the period
 * @param historyBegins set if that is after the period's start, so that earlier days may be missing
 */
public record UsageReport(
    @Nullable Instant since,
    @Nullable Instant until,
    String timeZone,
    long sent,
    long segments,
    long withoutSegments,
    long inDoubt,
    long inDoubtSegments,
    long replies,
    long optOuts,
    Map<String, Amount> outcomes,
    @Nullable String by,
    List<Row> rows,
    @Nullable Instant historyBegins) {
  public static final String IN_DOUBT = "in-doubt";
  public static final List<String> OUTCOMES =
      List.of(
          Outcomes.SENT,
          Outcomes.DELIVERED,
          Outcomes.UNDELIVERED,
          "failed",
          "held",
          "dropped",
          Outcomes.DUPLICATE,
          IN_DOUBT);

  private static final String REPLIES = "replies";
  private static final String OPT_OUTS = "opt-outs";

  private static final String ALL_REPLIES =
      "(SELECT kept_since AS time, gateway, sender, team, opted_out FROM reply UNION ALL"
          + " SELECT time, gateway, sender, team, opted_out FROM erased_reply) r";

  /** Replies and opt-outs, with the columns by which events are counted. */
  private static final String INCOMING =
      """
      (SELECT 'replies' AS kind, time, gateway, sender AS recipient, team, 0 AS segments FROM %1$s
      UNION ALL SELECT 'opt-outs', time, gateway, sender, team, 0 FROM %1$s WHERE opted_out = 1
      UNION ALL SELECT 'opt-outs', since, CASE source WHEN 'gateway' THEN changed_by ELSE '' END,
        CASE WHEN number < '$' THEN reason ELSE number END, '', 0 FROM opt_out WHERE in_force = 1
        AND since NOT IN (SELECT time FROM %1$s WHERE opted_out = 1)) i\
      """
          .formatted(ALL_REPLIES);

  /** How a spreadsheet knows a formula, also behind blanks. */
  private static final Pattern FORMULA = Pattern.compile("(?s)[\\t\\r].*|\\s*[=+\\-@].*");

  /** What the rows are divided by. */
  public enum By {
    /** Every time zone's day begins on a quarter of an hour. */
    DAY("time / 900000 * 900000", "0"),
    GATEWAY("gateway", "0"),
    TEAM("team", "0"),
    COUNTRY("substr(recipient, 1, " + Countries.PREFIX_LENGTH + ")", "length(recipient)");

    private final String columns;

    By(String part, String digits) {
      this.columns = part + " AS part, " + digits + " AS digits";
    }

    public static By parse(String typed) throws BadInputException {
      return Arrays.stream(values())
          .filter(by -> by.label().equalsIgnoreCase(typed.strip()))
          .findFirst()
          .orElseThrow(
              () ->
                  new BadInputException(
                      "by cannot be "
                          + BadInputException.quoted(typed)
                          + ": give day, gateway, team or country"));
    }

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }

    private String keyOf(org.textspool.store.Row row, ZoneId zone, Countries countries)
        throws SQLException {
      return switch (this) {
        case DAY -> LocalDate.ofInstant(row.time("part"), zone).toString();
        case GATEWAY, TEAM -> row.text("part").isEmpty() ? "none" : row.text("part");
        case COUNTRY -> countries.of(row.text("part"), row.count("digits"));
      };
    }
  }

  /** One day, gateway, team or country. */
  public record Row(
      String key,
      long sent,
      long segments,
      long replies,
      long optOuts,
      Map<String, Amount> outcomes) {
    static Row of(String key, Map<String, Amount> counted) {
      Map<String, Amount> outcomes = new LinkedHashMap<>();
      OUTCOMES.forEach(
          outcome -> outcomes.put(outcome, counted.getOrDefault(outcome, Amount.NONE)));
      Amount sent = counted.getOrDefault(Outcomes.SENT, Amount.NONE);
      return new Row(
          key,
          sent.messages(),
          sent.segments(),
          counted.getOrDefault(REPLIES, Amount.NONE).messages(),
          counted.getOrDefault(OPT_OUTS, Amount.NONE).messages(),
          outcomes);
    }

    public Amount amount(String outcome) {
      return outcomes.getOrDefault(outcome, Amount.NONE);
    }
  }

  public static UsageReport of(Transaction tx, Period period, ZoneId zone, @Nullable By by)
      throws IOException {
    Map<String, Amount> all = new HashMap<>();
    Map<String, Map<String, Amount>> divided = new TreeMap<>();
    Countries countries = new Countries();
    for (String source : List.of("event", INCOMING)) {
      Where where =
          Where.events(
              source.equals(INCOMING) ? Set.of() : Set.copyOf(OUTCOMES), Filter.during(period));
      tx.visit(
          "SELECT kind, %s, count(*) AS total, sum(segments) AS segments, count(nullif(segments, 0)) AS sized FROM %s%s GROUP BY 1, 2, 3"
              .formatted(by == null ? "0 AS part, 0 AS digits" : by.columns, source, where.sql()),
          row -> {
            long total = row.number("total");
            Amount amount = new Amount(total, row.number("segments"), total - row.number("sized"));
            all.merge(row.text("kind"), amount, Amount::plus);
            if (by != null) {
              divided
                  .computeIfAbsent(by.keyOf(row, zone, countries), key -> new HashMap<>())
                  .merge(row.text("kind"), amount, Amount::plus);
            }
            return true;
          },
          where.values());
    }
    Row total = Row.of("total", all);
    Instant begins =
        tx.first("SELECT time FROM event ORDER BY time LIMIT 1", row -> row.time("time"))
            .map(first -> first.truncatedTo(ChronoUnit.DAYS))
            .filter(period.since()::isBefore)
            .orElse(null);
    return new UsageReport(
        period.since().equals(Instant.MIN) ? null : period.since(),
        period.until().equals(Instant.MAX) ? null : period.until(),
        zone.getId(),
        total.sent(),
        total.segments(),
        total.amount(Outcomes.SENT).withoutSegments(),
        total.amount(IN_DOUBT).messages(),
        total.amount(IN_DOUBT).segments(),
        total.replies(),
        total.optOuts(),
        total.outcomes(),
        by == null ? null : by.label(),
        divided.entrySet().stream().map(row -> Row.of(row.getKey(), row.getValue())).toList(),
        begins);
  }

  public Row total() {
    return new Row("total", sent, segments, replies, optOuts, outcomes);
  }

  /** A divided report has no row for the total, so that a column can be summed. */
  public String toCsv() {
    List<Object> header = new ArrayList<>(List.of(requireNonNullElse(by, "period")));
    OUTCOMES.forEach(outcome -> header.addAll(List.of(outcome, outcome + " segments")));
    header.addAll(List.of("sent without segments", REPLIES, OPT_OUTS));
    StringBuilder csv =
        new StringBuilder(CSVFormat.RFC4180.format(header.toArray())).append("\r\n");
    for (Row row : by == null ? List.of(total()) : rows) {
      boolean number =
          ("gateway".equals(by) || "team".equals(by)) && Character.isDigit(row.key().charAt(0));
      List<Object> cells =
          new ArrayList<>(
              List.of(
                  (number || FORMULA.matcher(row.key()).matches() ? "'" : "")
                      + Printable.line(row.key())));
      row.outcomes()
          .values()
          .forEach(amount -> cells.addAll(List.of(amount.messages(), amount.segments())));
      cells.addAll(
          List.of(row.amount(Outcomes.SENT).withoutSegments(), row.replies(), row.optOuts()));
      csv.append(CSVFormat.RFC4180.format(cells.toArray())).append("\r\n");
    }
    return csv.toString();
  }
}
