package org.textspool.app;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.textspool.format.MessageList;
import org.textspool.format.MessageReader;
import org.textspool.format.TypedTime;
import org.textspool.message.Message;
import org.textspool.message.Segments;
import org.textspool.search.Preview;
import org.textspool.spool.Enqueuer;
import org.textspool.util.BadInputException;

/**
 * Queues what a person types or a program posts. Reading is apart from queueing, so that a caller
 * can check many messages before it queues any.
 */
public final class EnqueueService {
  private final Supplier<Wiring> settings;

  /**
   * What was queued for several recipients.
   *
   * @param bad the recipients who get nothing
   */
  public record QueuedAll(List<Views.Queued> messages, List<MessageList.BadRecipient> bad) {}

  public EnqueueService(Supplier<Wiring> settings) {
    this.settings = settings;
  }

  /**
   * Reads what a JSON message file holds, and also times such as {@code tomorrow 09:00}. It fails
   * unless there is at least one message.
   */
  public MessageList read(byte[] json) throws BadInputException {
    return reader(null).readAll("request.json", json);
  }

  /** The same for members by the names of their flags, with a number or a list as {@code to}. */
  public MessageList read(Map<String, String> members) throws BadInputException {
    return read(members, List.of(members.getOrDefault("to", "")), null);
  }

  /**
   * @param to numbers and names of lists
   * @param order null to refuse a date whose day and month could be swapped
   */
  public MessageList read(
      Map<String, String> members, List<String> to, TypedTime.@Nullable DateOrder order)
      throws BadInputException {
    return reader(order).composeAll(members, to);
  }

  /** Writes every file before the first appears, so a full disk keeps all of them out. */
  public List<Views.Queued> queue(List<Message> messages) throws IOException, BadInputException {
    Wiring wiring = settings.get();
    List<String> ids =
        new Enqueuer(wiring.layout().root(), wiring.time().clock()).enqueueAll(messages);
    List<Views.Queued> queued = new ArrayList<>();
    for (Message message : messages) {
      queued.add(
          new Views.Queued(
              ids.get(queued.size()), message.to().address(), Segments.of(message.text()).count()));
    }
    return queued;
  }

  /** Changes nothing. */
  public Preview.Result preview(MessageList list) throws BadInputException {
    Preview preview = new Preview(settings.get().settings());
    for (Message message : list.messages()) {
      Enqueuer.contentOf(message);
      preview.add(message);
    }
    return preview.result();
  }

  private MessageReader reader(TypedTime.@Nullable DateOrder order) {
    Wiring wiring = settings.get();
    return wiring.reader().typedAt(wiring.time().now(), order);
  }
}
