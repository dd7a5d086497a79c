package org.textspool.policy;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.message.Priority;
import org.textspool.message.Segments;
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
    List<String> allowedPrefixes) {
  /** The time of each is stored, for each recipient. */
  private static final int MOST_TO_A_RECIPIENT = 1000;

  /** So many segments from midnight to midnight. */
  public record Daily(int segments, ZoneId zone) {
    long hashOf(Instant moment) {
      return Sha256.firstLong("daily-limit\n" + LocalDate.ofInstant(moment, zone));
    }

    String reason() {
      return "kept back by daily-limit, " + segments + " segments";
    }

    Instant endOfDay(Instant moment) {
      return LocalDate.ofInstant(moment, zone).plusDays(1).atStartOfDay(zone).toInstant();
    }
  }

  public static Limits of(Settings settings, Optional<ZoneId> zone) {
    return new Limits(
        span(settings, LimitKeys.DEDUP_FOR),
        settings.isSet(LimitKeys.REPEAT_WINDOW) ? span(settings, LimitKeys.REPEAT_WINDOW) : null,
        settings.parsed(LimitKeys.RECIPIENT_RATE, Limits::rate).orElse(null),
        settings.isSet(LimitKeys.DAILY_LIMIT)
            ? new Daily(
                settings.number(LimitKeys.DAILY_LIMIT, 1, 999_999_999),
                zone.orElseThrow(() -> settings.missing(Keys.TIME_ZONE)))
            : null,
        settings.parsed(LimitKeys.ALLOW_PREFIXES, Limits::prefixes).orElse(List.of()));
  }

  /** Why the message can never go under these limits. */
  Optional<String> refusal(Message message) {
    if (!allowedPrefixes.isEmpty()
        && allowedPrefixes.stream().noneMatch(message.to()::beginsWith)) {
      return Optional.of("the number begins with none of allow-prefixes");
    }
    return daily != null
            && message.schedule().priority() != Priority.HIGH
            && Segments.of(message.text()).count() > daily.segments()
        ? Optional.of("it has more segments than daily-limit allows in a whole day")
        : Optional.empty();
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
