package org.textspool.delivery;

import java.time.Instant;
import java.util.Optional;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.message.Segments;
import org.textspool.spool.FileVersion;
import org.textspool.util.BadInputException;

/** Judges a file: once to give it its place in line, and again at the moment of sending. */
public record Validator(MessageReader reader, SendingRules rules, Gateways routes) {
  public Validation judge(FileName name, FileVersion version, byte[] content, Instant now) {

    try {
      return judge(reader.read(name.original().toString(), content), version.modified(), now);
    } catch (BadInputException e) {
      return new Validation.Unsendable(null, e.reason());
    }
  }

  public Validation judge(Message message, Instant queuedAt, Instant now) {
    Instant deadline = rules.deadline(message.schedule(), queuedAt);
    if (deadline != null && !now.isBefore(deadline)) {
      return new Validation.Unsendable(message, "expired before it could be sent");
    }
    if (rules.hasOptedOut(message.to())) {
      return new Validation.Unsendable(message, "the recipient is on the opt-out list");
    }
    Gateway route = routes.of(message);
    if (route == null) {
      return new Validation.Unsendable(message, routes.whyNoRoute(message));
    }
    Optional<String> refusal = route.gateway().refusal(message);
    if (refusal.isPresent()) {
      return new Validation.Unsendable(message, refusal.get());
    }
    int segments = Segments.of(message.text()).count();
    return new Validation.Sendable(message, route, segments, deadline);
  }
}
