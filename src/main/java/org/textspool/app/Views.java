package org.textspool.app;

import jakarta.json.JsonObject;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.search.MessageView;
import org.textspool.search.Reasons;
import org.textspool.search.StoredMessage;

/** The answers of {@link UseCases}. Their members are those of {@code --json} and the API. */
public final class Views {
  private Views() {}

  /**
   * Has either messages or events, which may be only a page of the total.
   *
   * @param next the offset of the next page, if there is one
   * @param inHistory set if no file matches, but an event does
   */
  public record Found(
      long total,
      @Nullable List<MessageView> messages,
      @Nullable List<JsonObject> events,
      @Nullable Long next,
      @Nullable Boolean inHistory) {}

  /** The commonest reason first. */
  public record Grouped(List<Reasons.Reason> reasons) {}

  /** A message that was picked and left alone, by its place among the picks, from 0. */
  public record Skipped(int index, String why) {}

  public record Queued(String id, String to, int segments) {}

  /**
   * @param gateway the one that a retry was bound to
   * @param notice set if nothing matched
   * @param missed those that a run or another person got to first
   * @param skipped which those are and why, if the messages were picked one by one
   */
  public record Acted(
      String action,
      int matched,
      int done,
      int missed,
      List<String> files,
      @Nullable String gateway,
      @Nullable String notice,
      @Nullable List<Skipped> skipped) {
    Acted with(List<Skipped> left) {
      return new Acted(action, matched, done, missed, files, gateway, notice, left);
    }

    static Acted of(
        Action action, int matched, List<StoredMessage> done, @Nullable String gateway) {
      return new Acted(
          action.label(),
          matched,
          done.size(),
          matched - done.size(),
          done.stream().map(StoredMessage::file).toList(),
          gateway,
          matched == 0 ? "nothing matched" : null,
          null);
    }
  }
}
