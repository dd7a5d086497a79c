package org.textspool.app;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.textspool.app.RefusedException.Rule;
import org.textspool.search.Filter;
import org.textspool.search.Listing;
import org.textspool.search.MessageState;
import org.textspool.search.Page;
import org.textspool.search.Period;
import org.textspool.search.Query;
import org.textspool.search.Search;
import org.textspool.search.StoredMessage;
import org.textspool.search.UsageReport;
import org.textspool.util.BadInputException;

/** The use cases that only look: list, show, find and report. */
public record SearchService(Search search, ZoneId zone) {
  /** What {@link #report} takes. */
  public static final Set<String> REPORT_OPTIONS = Set.of("month", "since", "until", "by");

  /** Messages on disk, oldest first, or events of the history, newest first. */
  public Views.Found list(Selection selection, Page page) throws IOException, BadInputException {
    return list(selection, page, null);
  }

  /** The same among the messages that this user has queued, or among all for null. */
  public Views.Found list(Selection selection, Page page, @Nullable String sender)
      throws IOException, BadInputException {
    Filter filter =
        filterOf(selection).among(sender == null ? null : id -> OwnedIds.isOwner(sender, id));
    if (selection.readsHistory()) {
      Listing<JsonObject> events = search.history().events(selection.events(), filter, page);
      return new Views.Found(events.total(), null, events.shown(), events.next(), null);
    }
    Listing<StoredMessage> items =
        search.items(selection.statesAmong(MessageState.all()), filter, page);
    boolean inHistory =
        items.total() == 0
            && sender == null
            && !filter.equals(Filter.ANY)
            && search.history().has(filter);
    return new Views.Found(
        items.total(),
        items.shown().stream().map(search::view).toList(),
        null,
        items.next(),
        inHistory ? true : null);
  }

  /** Messages on disk, counted by why they have not gone. */
  public Views.Grouped reasons(Selection selection) throws IOException, BadInputException {
    return new Views.Grouped(
        search.reasons(selection.statesAmong(MessageState.all()), filterOf(selection)));
  }

  /** What is on disk under a name or id, and what has happened to it. */
  public Search.Timeline show(String nameOrId) throws IOException {
    return search
        .timeline(nameOrId)
        .orElseThrow(
            () ->
                new RefusedException(
                    Rule.NO_SUCH_MESSAGE,
                    "no message in the queue or its history has that name or id"));
  }

  public Search.Matches find(String query, Page page) throws IOException, BadInputException {
    return search.find(Query.parse(query, search.files().numbers()), page);
  }

  /** For the present month, unless the options name another period. */
  public UsageReport report(Map<String, String> options) throws IOException, BadInputException {
    Period period = periodOf(options, zone, search.clock().instant());
    UsageReport.By by = options.containsKey("by") ? UsageReport.By.parse(options.get("by")) : null;
    return search.history().database().read(tx -> UsageReport.of(tx, period, zone, by));
  }

  Filter filterOf(Selection selection) throws BadInputException {
    return Filter.parse(
        selection.names(),
        selection.filters(),
        search.files().numbers(),
        zone,
        search.clock().instant());
  }

  private static Period periodOf(Map<String, String> options, ZoneId zone, Instant now)
      throws BadInputException {
    String month = options.get("month");
    if (options.containsKey("since") || options.containsKey("until")) {
      if (month != null) {
        throw new BadInputException("month excludes since and until: give one or the other");
      }
      Period period = Period.parse(options, zone, now);
      if (!period.since().isBefore(period.until())) {
        throw new BadInputException(
            "until must be after since; a day means its start, so for one day give the next as"
                + " until");
      }
      return period;
    }
    if (month != null && !month.strip().matches("\\d{4}-(0[1-9]|1[0-2])")) {
      throw new BadInputException(
          "month cannot be " + BadInputException.quoted(month) + ": write it like 2026-12");
    }
    return Period.of(
        month == null ? YearMonth.from(now.atZone(zone)) : YearMonth.parse(month.strip()), zone);
  }
}
