package org.textspool.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.JsonObject;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.format.MessageList;
import org.textspool.message.Segments;
import org.textspool.search.Forecast;
import org.textspool.search.Preview;
import org.textspool.util.BadInputException;

/** Tells someone who is still typing how a message would go. */
public final class Drafts {
  private final EnqueueService service;

  /**
   * @param text as it would go, after any cut or transliteration
   * @param segments for each recipient
   * @param room how many more plain characters fit without another segment
   * @param unsent the recipients for whom it would be queued and not go
   * @param problem why it could not be queued yet; the text is measured all the same
   */
  public record Draft(
      String text,
      int segments,
      String encoding,
      int room,
      List<Costly> forcingUcs2,
      boolean tooLong,
      List<String> to,
      List<MessageList.BadRecipient> bad,
      List<MessageList.BadRecipient> unsent,
      @Nullable String problem) {}

  /** A character outside the GSM alphabet. */
  public record Costly(String character, String code) {}

  Drafts(EnqueueService service) {
    this.service = service;
  }

  /** Takes what a JSON message file holds, or the start of it. */
  public Draft preview(JsonObject message) {

    try {
      MessageList list = service.read(message.toString().getBytes(UTF_8));
      Preview.Result result = service.glance(list);
      Forecast.Result forecast = result.forecast();
      List<String> to = list.messages().stream().map(each -> each.to().address()).toList();
      return draft(
          result.samples().get(0).text(),
          result.tooLong() > 0,
          to,
          list.bad(),
          forecast == null ? List.of() : forecast.unsent(),
          null);
    } catch (BadInputException e) {
      return draft(
          message.getString("text", ""),
          e.reason().contains("max-segments is"),
          List.of(),
          List.of(),
          List.of(),
          e.reason());
    }
  }

  private static Draft draft(
      String text,
      boolean tooLong,
      List<String> to,
      List<MessageList.BadRecipient> bad,
      List<MessageList.BadRecipient> unsent,
      @Nullable String problem) {
    Segments segments = Segments.of(text);
    List<Costly> costly =
        text.codePoints()
            .filter(character -> !Segments.isGsm(character))
            .distinct()
            .limit(20)
            .mapToObj(found -> new Costly(Character.toString(found), "U+%04X".formatted(found)))
            .toList();

    return new Draft(
        text,
        segments.count(),
        segments.encoding(),
        segments.room(),
        costly,
        tooLong,
        to,
        bad,
        unsent,
        problem);
  }
}
