package org.textspool.message;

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
 * @param fit how its text was changed for the first request, and so must be for every other
 */
public record Attempts(
    int requests,
    int charged,
    int inDoubt,
    int unanswered,
    int deferrals,
    @Nullable Instant troubleSince,
    TextFit fit) {
  public static final Attempts NONE = new Attempts(0, 0, 0, 0, 0, null, TextFit.NONE);

  public Attempts plusRequest(TextFit used) {
    return new Attempts(requests + 1, charged, inDoubt, unanswered, deferrals, troubleSince, used);
  }

  public Attempts plusCharges(int more) {
    return new Attempts(
        requests, charged + more, inDoubt, unanswered, deferrals, troubleSince, fit);
  }

  public Attempts plusDoubt(boolean noAnswer) {
    int silent = noAnswer ? unanswered + 1 : unanswered;
    return new Attempts(requests, charged, inDoubt + 1, silent, deferrals, troubleSince, fit);
  }

  public Attempts plusDeferral(Instant now) {
    Instant since = troubleSince == null ? now : troubleSince;
    return new Attempts(requests, charged, inDoubt, unanswered, deferrals + 1, since, fit);
  }

  /** A fresh start, granted by a person. What may have arrived stays on record. */
  public Attempts forgiven() {
    return requests == 0 ? NONE : new Attempts(requests, charged, inDoubt, 0, 0, null, fit);
  }

  public void writeTo(JsonGenerator json) {
    json.write("requests", requests)
        .write("attempts", charged)
        .write("inDoubt", inDoubt)
        .write("unanswered", unanswered)
        .write("deferrals", deferrals);
    JsonText.optional(json, "troubleSince", troubleSince);
    fit.writeTo(json);
  }

  public static Attempts from(JsonObject json) {
    return new Attempts(
        json.getInt("requests", 0),
        json.getInt("attempts", 0),
        json.getInt("inDoubt", 0),
        json.getInt("unanswered", 0),
        json.getInt("deferrals", 0),
        JsonText.instant(json, "troubleSince"),
        TextFit.from(json));
  }
}
