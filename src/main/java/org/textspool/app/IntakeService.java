package org.textspool.app;

import jakarta.json.bind.annotation.JsonbPropertyOrder;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import org.textspool.format.JsonElements;
import org.textspool.format.MessageList;
import org.textspool.message.Message;
import org.textspool.message.Segments;
import org.textspool.message.Teams;
import org.textspool.policy.Validator;
import org.textspool.spool.Enqueuer;
import org.textspool.store.RequestKeys;
import org.textspool.util.BadInputException;
import org.textspool.util.Bulkhead;
import org.textspool.util.JsonText;
import org.textspool.util.Sha256;

/** Queues what arrives over HTTP: whole or not at all, and once for each key. Answers are JSON. */
public final class IntakeService {
  private static final int MOST_IN_AN_ARRAY = 1000;
  private static final int MOST_MESSAGES = 10_000;
  private static final int MOST_BYTES = 8 * 1024 * 1024;
  private static final int LONGEST_KEY = 255;
  private static final Duration KEYS_KEPT = Duration.ofHours(24);

  private static final int LARGE_BYTES = 128 * 1024;

  /** A short request to a long list makes many files, which are all held until they are stored. */
  private static final Bulkhead LARGE = new Bulkhead(2, Duration.ofSeconds(2), "large requests");

  private final EnqueueService reading;
  private final RequestEnqueuer enqueuer;
  private final String team;

  /**
   * What makes a request a repeat of another.
   *
   * @param content must be the same too
   */
  record Repeat(String key, String content, Duration within) {}

  @JsonbPropertyOrder({"id", "to", "segments"})
  public record Accepted(
      String id,
      String to,
      int segments,
      @Nullable Boolean optedOut,
      @Nullable List<String> notices) {}

  @JsonbPropertyOrder({"messages", "bad"})
  public record AcceptedList(List<Accepted> messages, List<MessageList.BadRecipient> bad) {}

  interface Request {
    MessageList read() throws BadInputException;
  }

  IntakeService(EnqueueService reading, RequestEnqueuer enqueuer, String team) {
    this.team = team;
    this.reading = reading;
    this.enqueuer = enqueuer;
  }

  /** Takes a JSON message, or an array of them. */
  public String post(String user, @Nullable String key, byte[] body)
      throws IOException, BadInputException {
    Request request = () -> JsonElements.isArray(body) ? readArray(body) : reading.read(body);
    if (key == null) {
      MessageList list = request.read();
      return answerOf(list, post(user, list, ids -> {}));
    }
    return queueOnce(
            user, new Repeat("request " + unquoted(key), Sha256.hex(body), KEYS_KEPT), request)
        .orElseThrow(
            () ->
                new RefusedException(
                    RefusedException.Rule.KEY_REUSED,
                    "that Idempotency-Key was used for another body: give each request its own"));
  }

  /**
   * Takes messages that have been read already, and returns their ids.
   *
   * @param beforehand is given their ids, in order, before any of them can be sent
   */
  public List<String> post(String user, MessageList messages, IOConsumer<List<String>> beforehand)
      throws IOException, BadInputException {
    try (Bulkhead.Slot slot = LARGE.slot()) {
      Map<String, byte[]> files = filesOf(messages, user, slot);
      List<String> ids = List.copyOf(files.keySet());
      beforehand.accept(ids);
      enqueuer.enqueue(files);
      return ids;
    }
  }

  /** A request with other content takes the key over, so only the last can repeat. */
  String queueLatest(String user, Repeat repeat, Request request)
      throws IOException, BadInputException {
    while (true) {
      Optional<String> answer = queueOnce(user, repeat, request);
      if (answer.isPresent()) {
        return answer.get();
      }
      enqueuer.forgetUnless(keyOf(user, repeat), enqueuer.keyed(repeat.content()));
    }
  }

  /**
   * Empty if the key is another request's. A repeat is answered before it is read, since "tomorrow"
   * or a list may have changed since.
   */
  private Optional<String> queueOnce(String user, Repeat repeat, Request request)
      throws IOException, BadInputException {
    String key = keyOf(user, repeat);
    String content = enqueuer.keyed(repeat.content());
    RequestKeys.Entry first = enqueuer.find(key).orElse(null);
    if (first == null) {
      try (Bulkhead.Slot slot = LARGE.slot()) {
        MessageList list = request.read();
        Map<String, byte[]> files = filesOf(list, user, slot);
        first =
            enqueuer.enqueue(
                files, key, repeat.within(), content, answerOf(list, List.copyOf(files.keySet())));
      }
    }
    return first.request().equals(content) ? Optional.of(first.answer()) : Optional.empty();
  }

  private String keyOf(String user, Repeat repeat) throws IOException {
    return enqueuer.keyed(Sha256.hex(Teams.own(team, user + "\n" + repeat.key())));
  }

  private MessageList readArray(byte[] body) throws BadInputException {

    List<byte[]> elements = JsonElements.of(body, MOST_IN_AN_ARRAY);
    List<Message> messages = new ArrayList<>();
    for (int i = 0; i < elements.size() && messages.size() <= MOST_MESSAGES; i++) {
      try {
        MessageList list = reading.read(elements.get(i));
        if (!list.bad().isEmpty()) {
          throw new BadInputException(list.bad().get(0).reason());
        }
        messages.addAll(list.messages());
      } catch (BadInputException e) {
        throw e.at("nothing was queued; message " + (i + 1));
      }
    }
    return new MessageList(messages, List.of(), true);
  }

  /** The contents by their ids, in order. */
  private static Map<String, byte[]> filesOf(MessageList list, String user, Bulkhead.Slot slot)
      throws IOException, BadInputException {
    Map<String, byte[]> files = new LinkedHashMap<>();
    long bytes = 0;
    for (Message message : list.messages()) {
      byte[] content = Enqueuer.contentOf(message);
      bytes += content.length;
      if (files.size() == MOST_MESSAGES || bytes > MOST_BYTES) {
        throw new BadInputException(
            "the request makes over "
                + MOST_MESSAGES
                + " messages, or over "
                + MOST_BYTES / 1024
                + " KiB of them: send it in parts");
      }
      if (bytes > LARGE_BYTES) {
        slot.take();
      }
      files.put(OwnedIds.newId(user), content);
    }
    return files;
  }

  private String answerOf(MessageList list, List<String> ids) {
    Set<String> optedOut = reading.optedOut(list);
    List<Accepted> all = new ArrayList<>();
    for (Message message : list.messages()) {
      String to = message.to().address();
      List<String> notices = new ArrayList<>(message.notices());
      if (optedOut.contains(to)) {
        notices.add(Validator.OPTED_OUT + ", so the message will fail");
      }
      all.add(
          new Accepted(
              ids.get(all.size()),
              to,
              Segments.of(message.text()).count(),
              optedOut.contains(to) ? true : null,
              notices.isEmpty() ? null : notices));
    }
    return JsonText.of(list.needsSplitting() ? new AcceptedList(all, list.bad()) : all.get(0));
  }

  /** The standard puts the key in quotes, and most clients do not. */
  private static String unquoted(String typed) throws BadInputException {
    String key = typed.strip().replaceFirst("^\"(.*)\"$", "$1");
    if (key.isEmpty() || key.length() > LONGEST_KEY) {
      throw new BadInputException("Idempotency-Key must have 1 to " + LONGEST_KEY + " characters");
    }
    return key;
  }
}
