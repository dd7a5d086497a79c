package org.textspool.job;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.textspool.format.MessageReader;
import org.textspool.message.Message;
import org.textspool.message.Segments;
import org.textspool.policy.Digest;
import org.textspool.policy.Validation;
import org.textspool.policy.Validator;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.QueueLayout;
import org.textspool.store.Alerts;
import org.textspool.store.Database;
import org.textspool.store.MessageRow;
import org.textspool.util.BadInputException;
import org.textspool.util.Sha256;

/**
 * Has an alert that waited for {@code recipient-rate} tell of those that wait with it. Their files
 * stay in the queue until a gateway has taken the digest, so a failure or a kill loses none.
 */
record DigestReader(Database database, QueueLayout layout, Validator validator) {

  /** The message as it is to go: unchanged, unless others wait with it. */
  ClaimedMessage gather(ClaimedMessage claimed, Instant now) throws IOException {
    MessageRow first = claimed.row();
    if (first.facts().alert() == null
        || validator.rules().limits().recipientRate() == null
        || !(claimed.validation() instanceof Validation.Sendable own)) {
      return claimed;
    }
    Map<MessageRow, String> texts = new LinkedHashMap<>(Map.of(first, own.message().text()));
    for (MessageRow row : database.read(tx -> new Alerts(tx).waitingWith(first, now))) {
      textOf(row, now).ifPresent(text -> texts.put(row, text));
    }
    if (texts.size() == 1) {
      return claimed;
    }
    Digest digest =
        Digest.of(
            database.read(tx -> latestOf(texts, new Alerts(tx))),
            text ->
                own.route().stream()
                    .allMatch(
                        gateway ->
                            gateway.transport().refusal(own.message().saying(text)).isEmpty()));
    int segments = Segments.of(digest.text()).count();
    return new ClaimedMessage(
        claimed.assignment(),
        first.with(first.plan().withSegments(segments)),
        claimed.claim(),
        claimed.written(),
        new Validation.Sendable(
            own.message().saying(digest.text()),
            own.route(),
            segments,
            own.deadline(),
            texts.keySet().stream()
                .skip(1)
                .filter(row -> digest.alerts().contains(row.facts().alert()))
                .toList()),
        claimed.gateway());
  }

  private static List<Digest.Entry> latestOf(Map<MessageRow, String> texts, Alerts alerts)
      throws IOException {
    Map<Long, MessageRow> latest = new LinkedHashMap<>();
    for (MessageRow row : texts.keySet()) {
      latest.merge(
          requireNonNull(row.facts().alert()),
          row,
          (one, other) -> one.file().queuedAt() > other.file().queuedAt() ? one : other);
    }
    List<Digest.Entry> entries = new ArrayList<>();
    for (Map.Entry<Long, MessageRow> each : latest.entrySet()) {
      entries.add(
          new Digest.Entry(
              each.getKey(),
              requireNonNull(texts.get(each.getValue())),
              alerts.wasTold(each.getValue())));
    }
    return entries;
  }

  /** Empty if its file is not at rest as its row says. It then has its own turn later. */
  private Optional<String> textOf(MessageRow row, Instant now) {
    try {
      byte[] content = QueueFolder.read(row.file().in(layout), MessageReader.MAX_BYTES);
      Message written = validator.reader().read(row.file().name().original().toString(), content);
      return Sha256.hex(content).equals(row.file().sha256())
              && validator.validate(written, row.file().queued(), row.past(), now)
                  instanceof Validation.Sendable sendable
          ? Optional.of(sendable.message().text())
          : Optional.empty();
    } catch (IOException | BadInputException e) {
      return Optional.empty();
    }
  }
}
