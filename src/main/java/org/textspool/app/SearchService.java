package org.textspool.app;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.textspool.app.RefusedException.Rule;
import org.textspool.policy.QuietHours;
import org.textspool.search.Filter;
import org.textspool.search.Listing;
import org.textspool.search.MessageIndex;
import org.textspool.search.MessageView;
import org.textspool.search.Page;
import org.textspool.search.Period;
import org.textspool.search.Progress;
import org.textspool.search.Query;
import org.textspool.search.QuietUntil;
import org.textspool.search.Reasons;
import org.textspool.search.Search;
import org.textspool.search.UsageReport;
import org.textspool.search.Written;
import org.textspool.spool.MessageState;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.QueueStore;
import org.textspool.spool.StoredMessage;
import org.textspool.util.BadInputException;

/** The use cases that only look: list, show, find and report. */
public final class SearchService {
  /** What {@link #report} takes. */
  public static final Set<String> REPORT_OPTIONS = Set.of("month", "since", "until", "by");

  private static final Set<MessageState> ALL_STATES = EnumSet.allOf(MessageState.class);

  private final Supplier<Wiring> settings;
  private final Progress progress;

  SearchService(Supplier<Wiring> settings, Progress progress) {
    this.settings = settings;
    this.progress = progress;
  }

  /** Messages on disk, oldest first, or events of the history, newest first. */
  public Views.Found list(Selection selection, Page page) throws IOException, BadInputException {
    Wiring wiring = settings.get();
    try (QueueStore store = wiring.store()) {
      MessageIndex index = Indexes.of(wiring, store, progress);
      Search search = new Search(index);
      Filter filter = selection.filter(wiring);
      if (selection.readsHistory()) {
        Listing<JsonObject> events = search.events(selection.events(), filter, page);
        return new Views.Found(events.total(), null, events.shown(), nextOf(events), null, null);
      }
      Listing<StoredMessage> items = index.items(selection.statesAmong(ALL_STATES), filter, page);
      boolean inHistory =
          items.total() == 0 && !filter.equals(Filter.ANY) && search.historyHas(filter);
      return new Views.Found(
          items.total(),
          views(items.shown(), wiring),
          null,
          nextOf(items),
          items.asOf(),
          inHistory ? true : null);
    }
  }

  /** Messages on disk, counted by why they have not gone. */
  public Views.Grouped reasons(Selection selection) throws IOException, BadInputException {
    Wiring wiring = settings.get();
    try (QueueStore store = wiring.store()) {
      Reasons reasons =
          Indexes.of(wiring, store, progress)
              .reasons(selection.statesAmong(ALL_STATES), selection.filter(wiring));
      return new Views.Grouped(reasons.commonestFirst(), reasons.asOf());
    }
  }

  /** What is on disk under a name or id, and what has happened to it. */
  public Views.Timeline show(String nameOrId) throws IOException {
    Wiring wiring = settings.get();
    try (QueueStore store = wiring.store()) {
      Search.Story story =
          new Search(Indexes.of(wiring, store, progress))
              .story(nameOrId)
              .orElseThrow(
                  () ->
                      new RefusedException(
                          Rule.NO_SUCH_MESSAGE,
                          "no message in the queue or its history has that name or id"));
      List<StoredMessage> items = story.files().shown();
      return new Views.Timeline(
          items.size(), views(items, wiring), story.events(), story.state(), story.files().asOf());
    }
  }

  public Search.Matches find(String query, Page page) throws IOException, BadInputException {
    Wiring wiring = settings.get();
    try (QueueStore store = wiring.store()) {
      return new Search(Indexes.of(wiring, store, progress))
          .find(Query.parse(query, wiring.numbers()), page, viewOf(wiring));
    }
  }

  /** For the present month, unless the options name another period. */
  public UsageReport report(Map<String, String> options) throws IOException, BadInputException {
    Wiring wiring = settings.get();
    ZoneId zone = Selection.zoneOf(wiring);
    Period period = periodOf(options, zone, wiring.time().now());
    String by = options.get("by");
    try (QueueStore store = wiring.store()) {
      return UsageReport.of(
          Indexes.of(wiring, store, progress),
          period,
          zone,
          by == null ? null : UsageReport.By.parse(by));
    }
  }

  static QuietUntil quietUntil(Wiring wiring) {
    Instant now = wiring.time().now();
    Optional<QuietHours> hours = wiring.quietHours();
    return priority ->
        hours.map(quiet -> quiet.nextOpening(now, priority)).filter(now::isBefore).orElse(null);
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

  private static @Nullable Long nextOf(Listing<?> listing) {
    return listing.next() < listing.total() ? listing.next() : null;
  }

  private static List<MessageView> views(List<StoredMessage> items, Wiring wiring) {
    return items.stream().map(viewOf(wiring)).toList();
  }

  private static Function<StoredMessage, MessageView> viewOf(Wiring wiring) {
    QuietUntil quiet = quietUntil(wiring);
    Instant now = wiring.time().now();
    QueueLayout layout = wiring.layout();
    return item ->
        MessageView.of(item, quiet.of(item, now), Written.of(item, layout, wiring.charset()));
  }
}
