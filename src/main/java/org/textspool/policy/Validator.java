package org.textspool.policy;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.message.Priority;
import org.textspool.message.Segments;
import org.textspool.routing.Gateway;
import org.textspool.routing.Gateways;
import org.textspool.spool.Attempts;
import org.textspool.spool.ClaimedFile;
import org.textspool.spool.Copy;
import org.textspool.spool.FileVersion;
import org.textspool.spool.InDoubtPolicy;
import org.textspool.spool.JournalEntry;
import org.textspool.util.BadInputException;

/** Checks a file: once to give it its place in line, and again at the moment of sending. */
public record Validator(
    MessageReader reader,
    SendingRules rules,
    Gateways gateways,
    TextFitting fitting,
    SendGuard guard) {

  /** The entry is null for a file that was never tried. */
  public Validation validate(
      FileName name,
      FileVersion version,
      byte[] content,
      @Nullable JournalEntry past,
      Instant now) {
    try {
      return validate(
          reader.read(name.original().toString(), content), version.modified(), past, now);
    } catch (BadInputException e) {
      return new Validation.Unsendable(null, e.reason());
    }
  }

  public Validation validate(
      Message message, Instant queuedAt, @Nullable JournalEntry past, Instant now) {
    Instant deadline = rules.deadline(message.schedule(), queuedAt);
    String boundTo = past == null ? null : past.boundTo();
    if (past != null && past.attempts().inDoubt() > 0 && gateways.named(boundTo) == null) {
      // The gateway that may have it is no longer configured, and the message must not be stuck.
      boundTo = null;
    }
    Gateway first = boundTo == null ? gateways.of(message) : gateways.named(boundTo);
    if (first != null) {
      message =
          fitting.fit(message, past == null ? Attempts.NONE : past.attempts(), first.transport());
    }
    Optional<String> obstacle = obstacle(message, deadline, now);
    if (obstacle.isEmpty() && first != null) {
      obstacle = first.transport().refusal(message);
    }
    if (obstacle.isEmpty()) {
      obstacle = rules.known().limits().refusal(message);
    }
    if (obstacle.isPresent() || first == null) {
      return new Validation.Unsendable(
          message,
          obstacle.orElse(gateways.whyNone(boundTo == null ? message.gateway() : boundTo)));
    }
    List<Gateway> route =
        boundTo == null
            ? rerouted(gateways.withFallbacks(first, message), message, past)
            : List.of(first);
    return new Validation.Sendable(message, route, Segments.of(message.text()).count(), deadline);
  }

  /**
   * See {@link SendGuard#onResult}. A file that makes no sense has no key and has spent nothing.
   */
  public void onResult(ClaimedFile file, Event result) throws IOException {
    if (file.message() != null) {
      guard.onResult(Copy.of(file, file.message(), reader), result);
    }
  }

  /** Repeats only the checks whose answer changes with time. */
  public Validation recheck(Validation.Sendable earlier, Instant now) {
    return obstacle(earlier.message(), earlier.deadline(), now)
        .<Validation>map(reason -> new Validation.Unsendable(earlier.message(), reason))
        .orElse(earlier);
  }

  /** Whether a failed attempt sends the next to the fallback. Bulk traffic waits out throttling. */
  public static boolean reroutes(InDoubtPolicy policy, Event result, Message message) {
    return policy == InDoubtPolicy.REROUTE
        && (result != Event.THROTTLED || message.schedule().priority() == Priority.HIGH);
  }

  private Optional<String> obstacle(Message message, @Nullable Instant deadline, Instant now) {
    if (deadline != null && !now.isBefore(deadline)) {
      return Optional.of("expired before it could be sent");
    }
    return rules.hasOptedOut(message.to())
        ? Optional.of("the recipient is on the opt-out list")
        : Optional.empty();
  }

  /** Begins after the gateway that failed, which comes last in case the others are down too. */
  private List<Gateway> rerouted(
      List<Gateway> usual, Message message, @Nullable JournalEntry past) {
    if (past == null || !reroutes(past.last().policy(), past.last().result(), message)) {
      return usual;
    }
    List<Gateway> route = new ArrayList<>(usual);
    Collections.rotate(route, -1 - route.indexOf(gateways.named(past.last().gateway())));
    return List.copyOf(route);
  }
}
