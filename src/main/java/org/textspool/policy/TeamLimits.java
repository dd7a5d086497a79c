package org.textspool.policy;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.message.Priority;
import org.textspool.routing.Gateway;
import org.textspool.settings.Key;
import org.textspool.settings.Settings;
import org.textspool.settings.TeamKeys;
import org.textspool.util.BadInputException;

/**
 * What one team may send.
 *
 * @param senders empty to allow any, as is {@code gateways}
 * @param share its weight when teams compete
 */
public record TeamLimits(
    Limits.@Nullable Daily daily,
    Priority highest,
    List<String> senders,
    List<String> gateways,
    int share) {
  static final TeamLimits NONE = new TeamLimits(null, Priority.HIGH, List.of(), List.of(), 1);

  static TeamLimits of(Settings own, Limits.@Nullable Daily daily) {
    return new TeamLimits(
        daily,
        Priority.valueOf(
            own.choice(TeamKeys.MAX_PRIORITY, "high", "normal", "low").toUpperCase(Locale.ROOT)),
        own.parsed(TeamKeys.FROM, TeamLimits::list).orElse(List.of()),
        own.parsed(TeamKeys.GATEWAY, typed -> list(typed.toLowerCase(Locale.ROOT)))
            .orElse(List.of()),
        own.number(TeamKeys.SHARE, 1, 1_000_000));
  }

  boolean allows(Gateway gateway) {
    return gateways.isEmpty() || gateways.contains(gateway.plan().name());
  }

  /**
   * Which limit the message can never get past.
   *
   * @param gateway null if none serves it
   */
  Optional<String> refusal(Message message, @Nullable Gateway gateway) {
    String from = message.from();
    Priority priority = message.schedule().priority();
    if (priority.compareTo(highest) < 0) {
      return refusal(message, TeamKeys.MAX_PRIORITY, "priority " + label(priority), label(highest));
    }
    if (from != null
        && !senders.isEmpty()
        && senders.stream().noneMatch(sender -> plain(sender).equals(plain(from)))) {
      return refusal(
          message,
          TeamKeys.FROM,
          "the sender " + BadInputException.quoted(from),
          String.join(", ", senders));
    }
    return gateway == null || allows(gateway)
        ? Optional.empty()
        : refusal(
            message,
            TeamKeys.GATEWAY,
            "gateway " + gateway.plan().name(),
            String.join(", ", gateways));
  }

  private static Optional<String> refusal(Message message, Key limit, String asked, String set) {
    return Optional.of(
        "%s is not allowed by team.%s.%s, which is %s"
            .formatted(asked, message.team(), limit.name(), set));
  }

  /** A number counts by its digits, and a name in any case. */
  private static String plain(String sender) {
    return sender.matches("\\+?[0-9 ().-]+")
        ? sender.replaceAll("[^0-9]", "")
        : sender.toLowerCase(Locale.ROOT);
  }

  private static String label(Priority priority) {
    return priority.name().toLowerCase(Locale.ROOT);
  }

  private static List<String> list(String typed) {
    List<String> items = Arrays.stream(typed.split(",", -1)).map(String::strip).toList();
    if (items.contains("")) {
      throw new IllegalArgumentException("give one or more, with a comma between them");
    }
    return items;
  }
}
