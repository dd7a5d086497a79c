package org.textspool.app;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.textspool.format.MessageList;
import org.textspool.format.MessageReader;
import org.textspool.format.TypedTime;
import org.textspool.message.Message;
import org.textspool.message.Segments;
import org.textspool.search.Forecast;
import org.textspool.search.Preview;
import org.textspool.spool.Enqueuer;
import org.textspool.spool.ListEnqueuer;
import org.textspool.util.BadInputException;
import org.textspool.util.Sha256;

/**
 * Queues what a person types or a program posts. Reading is apart from queueing, so that a caller
 * can check many messages before it queues any.
 */
public final class EnqueueService {
  private final Path queue;
  private final MessageReader reader;
  private final IntakeCheck check;
  private final Clock clock;

  /**
   * What was queued for several recipients.
   *
   * @param bad the recipients who get nothing
   */
  public record QueuedAll(List<Views.Queued> messages, List<MessageList.BadRecipient> bad) {}

  /** Tells the user what was queued. */
  public interface Report {
    /**
     * @param earlier the same command had queued them, and was cut off before it could say so
     */
    void queued(List<Views.Queued> messages, boolean earlier);
  }

  EnqueueService(Path queue, MessageReader reader, IntakeCheck check, Clock clock) {
    this.queue = queue;
    this.reader = reader;
    this.check = check;
    this.clock = clock;
  }

  /**
   * Reads what a JSON message file holds, and also times such as {@code tomorrow 09:00}. It fails
   * unless there is at least one message.
   */
  public MessageList read(byte[] json) throws BadInputException {
    return check.sift(reader(null).readAll("request.json", json));
  }

  /**
   * The same for members by the names of their flags.
   *
   * @param to numbers and names of lists
   * @param order null to refuse a date whose day and month could be swapped
   */
  public MessageList read(
      Map<String, String> members, List<String> to, TypedTime.@Nullable DateOrder order)
      throws BadInputException {
    return check.sift(reader(order).composeAll(members, to));
  }

  /**
   * Queues all or none.
   *
   * @param members as they were typed, by which a command is known when it is run again
   */
  public void queue(List<Message> messages, Map<String, String> members, Report report)
      throws IOException, BadInputException {
    Enqueuer files = new Enqueuer(queue, clock);
    ListEnqueuer lists = new ListEnqueuer(files, clock);
    ListEnqueuer.Report byId = (ids, earlier) -> report.queued(viewsOf(messages, ids), earlier);
    if (messages.size() == 1) {
      byId.queued(List.of(files.enqueue(messages.get(0))), false);
    } else {
      List<byte[]> contents = new ArrayList<>();
      for (Message message : messages) {
        contents.add(Enqueuer.contentOf(message));
      }
      String command =
          new TreeMap<>(members)
              + " "
              + messages.stream().map(each -> each.to().address()).toList();
      lists.enqueue(Sha256.hex(command), contents, byId);
    }
    lists.recover();
  }

  /** Changes nothing. */
  public Preview.Result preview(MessageList list) throws BadInputException {
    return preview(list, check.forecast(offerOf(list), list.messages().get(0).dedupKey() != null));
  }

  /** As {@link #preview}, but quick enough for each keystroke, since it leaves the limits out. */
  Preview.Result glance(MessageList list) throws BadInputException {
    return preview(list, check.ask(offerOf(list), false));
  }

  /** The recipients to whom nothing will go while they stay on the opt-out list. */
  public Set<String> optedOut(MessageList list) {
    return check.optedOut(list.messages());
  }

  private Preview.Result preview(MessageList list, Forecast.@Nullable Result forecast)
      throws BadInputException {
    Preview preview = check.preview();
    for (Message message : list.messages()) {
      Enqueuer.contentOf(message);
      preview.add(message);
    }
    return preview.result(forecast);
  }

  private static Forecast.Offer offerOf(MessageList list) {
    return action -> {
      for (Message message : list.messages()) {
        action.accept(message);
      }
    };
  }

  private MessageReader reader(TypedTime.@Nullable DateOrder order) {
    return reader.typedAt(clock.instant(), order);
  }

  private static List<Views.Queued> viewsOf(List<Message> messages, List<String> ids) {
    List<Views.Queued> queued = new ArrayList<>();
    for (Message message : messages) {
      queued.add(
          new Views.Queued(
              ids.get(queued.size()), message.to().address(), Segments.of(message.text()).count()));
    }
    return queued;
  }
}
