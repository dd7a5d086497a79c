package org.textspool.policy;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.message.Priority;
import org.textspool.message.Segments;
import org.textspool.message.Teams;
import org.textspool.pacing.Rate;
import org.textspool.settings.Key;
import org.textspool.settings.Keys;
import org.textspool.settings.LimitKeys;
import org.textspool.settings.Settings;
import org.textspool.store.SpentKeys;
import org.textspool.util.Sha256;

/**
 * The operator's limits on how much is sent. Null is off.
 *
 * @param allowedPrefixes empty to allow every number
 */
public record Limits(
    Duration dedupFor,
    @Nullable Duration repeatWindow,
    @Nullable Rate recipientRate,
    @Nullable Daily daily,
    List<String> allowedPrefixes,
    SortedMap<String, TeamLimits> teams) {
  /** The time of each is stored, for each recipient. */
  private static final int MOST_TO_A_RECIPIENT = 1000;

  /**
   * So many segments from midnight to midnight.
   *
   * @param team empty if it is for the whole queue
   */
  public record Daily(String team, int segments, ZoneId zone) {
    long hashOf(Instant moment) {
      return Sha256.firstLong(Teams.own(team, "daily-limit\n" + LocalDate.ofInstant(moment, zone)));
    }

    String name() {
      return team.isEmpty() ? "daily-limit" : "team." + team + ".daily-limit";
    }

    String reason() {
      return "kept back by " + name() + ", " + segments + " segments";
    }

    Instant endOfDay(Instant moment) {
      return LocalDate.ofInstant(moment, zone).plusDays(1).atStartOfDay(zone).toInstant();
    }
  }

  public static Limits of(Settings settings, Optional<ZoneId> zone) {
    SortedMap<String, TeamLimits> teams = new TreeMap<>();
    for (String team : settings.teamNames()) {
      Settings own = settings.ofTeam(team);
      teams.put(team, TeamLimits.of(own, daily(own, team, zone)));
    }
    return new Limits(
        span(settings, LimitKeys.DEDUP_FOR),
        settings.isSet(LimitKeys.REPEAT_WINDOW) ? span(settings, LimitKeys.REPEAT_WINDOW) : null,
        settings.parsed(LimitKeys.RECIPIENT_RATE, Limits::rate).orElse(null),
        daily(settings, Teams.NONE, zone),
        settings.parsed(LimitKeys.ALLOW_PREFIXES, Limits::prefixes).orElse(List.of()),
        teams);
  }

  public TeamLimits ofTeam(String team) {
    return teams.getOrDefault(team, TeamLimits.NONE);
  }

  public boolean hasAnyDaily() {
    return daily != null || teams.values().stream().anyMatch(team -> team.daily() != null);
  }

  /** Those that a message of this team counts against. */
  List<Daily> dailiesOf(String team) {
    Daily own = ofTeam(team).daily();
    if (own == null) {
      return daily == null ? List.of() : List.of(daily);
    }
    return daily == null ? List.of(own) : List.of(own, daily);
  }

  /** Why the message can never go under these limits. */
  Optional<String> refusal(Message message) {
    if (!allowedPrefixes.isEmpty()
        && allowedPrefixes.stream().noneMatch(message.to()::beginsWith)) {
      return Optional.of("the number begins with none of allow-prefixes");
    }
    for (Daily limit : dailiesOf(message.team())) {
      if (message.schedule().priority() != Priority.HIGH
          && Segments.of(message.text()).count() > limit.segments()) {
        return Optional.of("it has more segments than " + limit.name() + " allows in a whole day");
      }
    }
    return Optional.empty();
  }

  private static @Nullable Daily daily(Settings settings, String team, Optional<ZoneId> zone) {
    return settings.isSet(LimitKeys.DAILY_LIMIT)
        ? new Daily(
            team,
            settings.number(LimitKeys.DAILY_LIMIT, 1, 999_999_999),
            zone.orElseThrow(() -> settings.general().missing(Keys.TIME_ZONE)))
        : null;
  }

  private static Duration span(Settings settings, Key key) {
    Duration span = settings.positiveDuration(key);
    if (span.compareTo(SpentKeys.LONGEST) > 0) {
      throw settings.wrong(key, "give at most " + SpentKeys.LONGEST.toDays() + "d");
    }
    return span;
  }

  private static Rate rate(String typed) {
    Rate rate = Rate.parse(typed);
    if (rate.count() > MOST_TO_A_RECIPIENT) {
      throw new IllegalArgumentException(
          "give at most " + MOST_TO_A_RECIPIENT + " messages, in a shorter time if need be");
    }
    return rate;
  }

  private static List<String> prefixes(String typed) {
    List<String> prefixes = Arrays.stream(typed.split(",")).map(String::strip).toList();
    if (prefixes.isEmpty()
        || !prefixes.stream()
            .allMatch(prefix -> prefix.matches("\\+[1-9][0-9]{0,16}|[0-9]{3,8}"))) {
      throw new IllegalArgumentException(
          "give beginnings of numbers, each with its plus, such as +44,+353");
    }
    return prefixes;
  }
}
