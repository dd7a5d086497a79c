package org.textspool.delivery;

import java.time.Instant;
import java.util.Optional;
import org.textspool.format.BadMessageException;
import org.textspool.format.MessageReader;
import org.textspool.message.Message;
import org.textspool.message.Segments;
import org.textspool.spool.FileName;
import org.textspool.spool.Stamp;

/** Judges a file: once to give it its place in line, and again at the moment of sending. */
public record Screening(MessageReader reader, SendingRules rules, Routes routes) {
  public Verdict judge(FileName name, Stamp stamp, byte[] content, Instant now) {

    try {
      return judge(reader.read(name.original().toString(), content), stamp.modified(), now);
    } catch (BadMessageException e) {
      return new Verdict.Unsendable(null, e.reason());
    }
  }

  public Verdict judge(Message message, Instant queuedAt, Instant now) {
    Instant deadline = rules.deadline(message.schedule(), queuedAt);
    if (deadline != null && !now.isBefore(deadline)) {
      return new Verdict.Unsendable(message, "expired before it could be sent");
    }
    if (rules.hasOptedOut(message.to())) {
      return new Verdict.Unsendable(message, "the recipient is on the opt-out list");
    }
    Route route = routes.of(message);
    if (route == null) {
      return new Verdict.Unsendable(message, routes.whyNoRoute(message));
    }
    Optional<String> refusal = route.gateway().refusal(message);
    if (refusal.isPresent()) {
      return new Verdict.Unsendable(message, refusal.get());
    }
    int segments = Segments.of(message.text()).count();
    return new Verdict.Sendable(message, route, segments, deadline);
  }
}
