package org.textspool.policy;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.format.MessageReader;
import org.textspool.message.InDoubtPolicy;
import org.textspool.message.Message;
import org.textspool.message.Priority;
import org.textspool.message.Segments;
import org.textspool.routing.Gateway;
import org.textspool.routing.Gateways;
import org.textspool.store.Attempt;
import org.textspool.store.Past;

/** Checks a message: once to give it its place in line, and again at the moment of sending. */
public record Validator(
    MessageReader reader, SendingRules rules, Gateways gateways, TextFitting fitting) {
  public static final String OPTED_OUT = "the recipient is on the opt-out list";

  public Validation validate(Message written, Instant queuedAt, Past past, Instant now) {
    Instant deadline = rules.deadline(written.schedule(), queuedAt);
    String boundTo = past.boundTo();
    if (past.attempts().inDoubt() > 0 && gateways.named(boundTo) == null) {
      // The gateway that may have it is no longer configured, and the message must not be stuck.
      boundTo = null;
    }
    TeamLimits team = rules.limits().ofTeam(written.team());
    Gateway first = boundTo == null ? gatewayOf(written, team) : gateways.named(boundTo);
    Message message =
        first == null ? written : fitting.fit(written, past.attempts(), first.transport());
    Optional<String> obstacle =
        obstacle(message, deadline, now).or(() -> team.refusal(message, first));
    if (obstacle.isEmpty() && first != null) {
      obstacle = first.transport().refusal(message);
    }
    if (obstacle.isEmpty()) {
      obstacle = rules.limits().refusal(message);
    }
    if (obstacle.isPresent() || first == null) {
      String wanted = boundTo == null ? message.gateway() : boundTo;
      return new Validation.Unsendable(message, obstacle.orElseGet(() -> gateways.whyNone(wanted)));
    }
    List<Gateway> route =
        boundTo == null
            ? rerouted(gateways.withFallbacks(first, message, team::allows), message, past.last())
            : List.of(first);
    return new Validation.Sendable(
        message, route, Segments.of(message.text()).count(), deadline, List.of());
  }

  /** Whether a failed attempt sends the next to the fallback. Bulk traffic waits out throttling. */
  public static boolean reroutes(InDoubtPolicy policy, Event result, Message message) {
    return policy == InDoubtPolicy.REROUTE
        && (result != Event.THROTTLED || message.schedule().priority() == Priority.HIGH);
  }

  /** If none of its team's gateways serves it, the refusal names the one that would have. */
  private @Nullable Gateway gatewayOf(Message message, TeamLimits team) {
    Gateway usual = gateways.of(message);
    if (team.gateways().isEmpty() || message.gateway() != null) {
      return usual;
    }
    Gateway own = gateways.among(team.gateways(), message);
    return own == null ? usual : own;
  }

  private Optional<String> obstacle(Message message, @Nullable Instant deadline, Instant now) {
    if (deadline != null && !now.isBefore(deadline)) {
      return Optional.of("expired before it could be sent");
    }
    return rules.hasOptedOut(message.to()) ? Optional.of(OPTED_OUT) : Optional.empty();
  }

  /** Begins after the gateway that failed, which comes last in case the others are down too. */
  private List<Gateway> rerouted(List<Gateway> usual, Message message, @Nullable Attempt last) {
    if (last == null || !reroutes(last.policy(), last.result(), message)) {
      return usual;
    }
    List<Gateway> route = new ArrayList<>(usual);
    Collections.rotate(route, -1 - route.indexOf(gateways.named(last.gateway())));
    return List.copyOf(route);
  }
}
