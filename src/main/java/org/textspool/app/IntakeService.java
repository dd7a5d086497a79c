package org.textspool.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.stream.JsonGenerator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.textspool.format.JsonElements;
import org.textspool.format.MessageList;
import org.textspool.message.Message;
import org.textspool.message.Segments;
import org.textspool.settings.SettingsException;
import org.textspool.spool.Enqueuer;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.RequestEnqueuer;
import org.textspool.util.BadInputException;
import org.textspool.util.JsonText;
import org.textspool.util.Sha256;

/** Queues what arrives over HTTP: whole or not at all, and once for each key. Answers are JSON. */
public final class IntakeService {
  private static final int MOST_IN_AN_ARRAY = 1000;
  private static final int MOST_MESSAGES = 10_000;
  private static final int MOST_BYTES = 8 * 1024 * 1024;
  private static final int LONGEST_KEY = 255;
  private static final Duration KEYS_KEPT = Duration.ofHours(24);
  private static final long LEAST_FREE_BYTES = 1024 * 1024;

  private final Supplier<Wiring> settings;
  private final EnqueueService reading;

  /** One for each queue, so that concurrent requests share their syncs. */
  private final Map<QueueLayout, RequestEnqueuer> enqueuers = new ConcurrentHashMap<>();

  /** A key came again with another request. */
  public static final class KeyReusedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    KeyReusedException() {
      super(
          "that Idempotency-Key was used for another body: give each request its own",
          null,
          false,
          false);
    }
  }

  /**
   * What makes a request a repeat of another.
   *
   * @param content must be the same too
   */
  record Repeat(String key, String content, Duration within) {}

  interface Request {
    MessageList read() throws BadInputException;
  }

  private interface Task {
    void run(RequestEnqueuer enqueuer) throws IOException;
  }

  public IntakeService(Supplier<Wiring> settings) {
    this.settings = settings;
    this.reading = new EnqueueService(settings);
  }

  /** Takes a JSON message, or an array of them. */
  public String post(String user, @Nullable String key, byte[] body)
      throws IOException, BadInputException {
    Repeat repeat =
        key == null ? null : new Repeat("request " + unquoted(key), Sha256.hex(body), KEYS_KEPT);
    return queue(
        user, repeat, () -> JsonElements.isArray(body) ? readArray(body) : reading.read(body));
  }

  /** Takes messages that have been read already. */
  public void post(String user, MessageList messages) throws IOException, BadInputException {
    queue(user, null, () -> messages);
  }

  /** Whether a message could be stored now. */
  public boolean isReady() {
    try {
      Path queue = settings.get().layout().root();
      return Files.isWritable(queue)
          && Files.getFileStore(queue).getUsableSpace() > LEAST_FREE_BYTES;
    } catch (IOException | SettingsException e) {
      return false;
    }
  }

  /**
   * Has requests finished that a crash cut off, on this node or another, and old keys forgotten.
   */
  public List<Future<?>> scheduleUpkeep(ScheduledExecutorService timer) {
    return List.of(
        timer.scheduleWithFixedDelay(
            () -> attempt(RequestEnqueuer::recover), 1, 10, TimeUnit.SECONDS),
        timer.scheduleWithFixedDelay(
            () -> attempt(RequestEnqueuer::forgetExpiredKeys), 1, 60, TimeUnit.MINUTES));
  }

  /** A repeat is answered before it is read, since "tomorrow" or a list may have changed since. */
  String queue(String user, @Nullable Repeat repeat, Request request)
      throws IOException, BadInputException {
    RequestEnqueuer enqueuer = enqueuer();
    String content = repeat == null ? "" : repeat.content();
    RequestEnqueuer.Key key =
        repeat == null
            ? null
            : new RequestEnqueuer.Key(
                Sha256.hex((user + "\n" + repeat.key()).getBytes(UTF_8)), repeat.within());
    RequestEnqueuer.Answer answer = key == null ? null : enqueuer.answerTo(key.name()).orElse(null);
    if (answer == null) {
      MessageList list = request.read();
      List<RequestEnqueuer.Item> items = itemsOf(list, user);
      answer =
          enqueuer.enqueue(items, key, new RequestEnqueuer.Answer(content, answerOf(list, items)));
    }
    if (!answer.request().equals(content)) {
      throw new KeyReusedException();
    }
    return answer.body();
  }

  private MessageList readArray(byte[] body) throws BadInputException {
    Wiring wiring = settings.get();
    EnqueueService reader = new EnqueueService(() -> wiring);
    List<byte[]> elements = JsonElements.of(body, MOST_IN_AN_ARRAY);
    List<Message> messages = new ArrayList<>();
    for (int i = 0; i < elements.size() && messages.size() <= MOST_MESSAGES; i++) {
      try {
        MessageList list = reader.read(elements.get(i));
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

  private static List<RequestEnqueuer.Item> itemsOf(MessageList list, String user)
      throws BadInputException {
    List<RequestEnqueuer.Item> items = new ArrayList<>();
    long bytes = 0;
    for (Message message : list.messages()) {
      byte[] content = Enqueuer.contentOf(message);
      bytes += content.length;
      if (items.size() == MOST_MESSAGES || bytes > MOST_BYTES) {
        throw new BadInputException(
            "the request makes over "
                + MOST_MESSAGES
                + " messages, or over "
                + MOST_BYTES / 1024
                + " KiB of them: send it in parts");
      }
      items.add(new RequestEnqueuer.Item(OwnedIds.newId(user), content));
    }
    return items;
  }

  private static String answerOf(MessageList list, List<RequestEnqueuer.Item> items) {
    if (!list.needsSplitting()) {
      return JsonText.line(json -> write(json, items.get(0).id(), list.messages().get(0)));
    }
    return JsonText.line(
        json -> {
          json.writeStartArray("messages");
          for (int i = 0; i < items.size(); i++) {
            write(json.writeStartObject(), items.get(i).id(), list.messages().get(i));
            json.writeEnd();
          }
          json.writeEnd().writeStartArray("bad");
          list.bad()
              .forEach(
                  bad ->
                      json.writeStartObject()
                          .write("to", bad.to())
                          .write("reason", bad.reason())
                          .writeEnd());
          json.writeEnd();
        });
  }

  private static void write(JsonGenerator json, String id, Message message) {
    json.write("id", id)
        .write("to", message.to().address())
        .write("segments", Segments.of(message.text()).count());
    if (!message.notices().isEmpty()) {
      json.writeStartArray("notices");
      message.notices().forEach(json::write);
      json.writeEnd();
    }
  }

  /** The standard puts the key in quotes, and most clients do not. */
  private static String unquoted(String typed) throws BadInputException {
    String key = typed.strip().replaceFirst("^\"(.*)\"$", "$1");
    if (key.isEmpty() || key.length() > LONGEST_KEY) {
      throw new BadInputException("Idempotency-Key must have 1 to " + LONGEST_KEY + " characters");
    }
    return key;
  }

  private RequestEnqueuer enqueuer() {
    Wiring wiring = settings.get();
    return enqueuers.computeIfAbsent(
        wiring.layout(), layout -> new RequestEnqueuer(layout, wiring.time().clock()));
  }

  /** Throws nothing, which would cancel every later round. */
  private void attempt(Task task) {
    try {
      task.run(enqueuer());
    } catch (SettingsException e) {
      Logger.getLogger("textspool").log(Level.FINE, "There is no queue to look after yet", e);
    } catch (IOException | RuntimeException e) {
      Logger.getLogger("textspool")
          .warning("The stored requests cannot be tidied, which will be tried again: " + e);
    }
  }
}
