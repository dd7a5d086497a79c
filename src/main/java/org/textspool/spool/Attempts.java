package org.textspool.spool;

import jakarta.json.JsonObject;
import jakarta.json.stream.JsonGenerator;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.textspool.util.JsonText;

/**
 * What a message has been through, over all runs.
 *
 * @param requests every try, which numbers its lines in the history
 * @param charged those that count against it: not throttling, an outage or a wrong setting
 * @param inDoubt those that may have reached the recipient
 * @param unanswered of those, the ones with no answer at all
 * @param troubleSince when it was first deferred
 */
public record Attempts(
    int requests,
    int charged,
    int inDoubt,
    int unanswered,
    int deferrals,
    @Nullable Instant troubleSince) {
  public static final Attempts NONE = new Attempts(0, 0, 0, 0, 0, null);

  public Attempts plusRequest() {
    return new Attempts(requests + 1, charged, inDoubt, unanswered, deferrals, troubleSince);
  }

  public Attempts plusCharges(int more) {
    return new Attempts(requests, charged + more, inDoubt, unanswered, deferrals, troubleSince);
  }

  public Attempts plusDoubt(boolean noAnswer) {
    int silent = noAnswer ? unanswered + 1 : unanswered;
    return new Attempts(requests, charged, inDoubt + 1, silent, deferrals, troubleSince);
  }

  public Attempts plusDeferral(Instant now) {
    Instant since = troubleSince == null ? now : troubleSince;
    return new Attempts(requests, charged, inDoubt, unanswered, deferrals + 1, since);
  }

  /** A fresh start, granted by a person. What may have arrived stays on record. */
  public Attempts forgiven() {
    return new Attempts(requests, charged, inDoubt, 0, 0, null);
  }

  public void writeTo(JsonGenerator json) {
    json.write("requests", requests)
        .write("attempts", charged)
        .write("inDoubt", inDoubt)
        .write("unanswered", unanswered)
        .write("deferrals", deferrals);
    JsonText.optional(json, "troubleSince", troubleSince);
  }

  public static Attempts from(JsonObject json) {
    return new Attempts(
        json.getInt("requests", 0),
        json.getInt("attempts", 0),
        json.getInt("inDoubt", 0),
        json.getInt("unanswered", 0),
        json.getInt("deferrals", 0),
        JsonText.instant(json, "troubleSince"));
  }
}
