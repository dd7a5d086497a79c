package org.textspool.delivery;

import java.util.regex.Pattern;
import org.textspool.message.SendResult;

/** Tells a wrong setting from bad messages: only the first gets the same rejection every time. */
final class RejectionStreak {
  /** Request ids, times and numbers differ between replies that mean the same. */
  private static final Pattern VARYING = Pattern.compile("[\\w-]*\\d[\\w-]{3,}");

  private final int most;
  private String wording = "";
  private int length;

  /** Zero turns it off. */
  RejectionStreak(int most) {
    this.most = most;
  }

  /** The same reply, or a fatal one once the streak is too long. */
  SendResult review(SendResult reply) {
    if (reply instanceof SendResult.Accepted) {
      length = 0;
    } else if (reply instanceof SendResult.Rejected rejected && !rejected.aboutRecipient()) {
      String alike = VARYING.matcher(reply.reason()).replaceAll("#");
      length = alike.equals(wording) ? length + 1 : 1;
      wording = alike;
      if (most > 0 && length > most) {
        return new SendResult.Fatal(
            ("%d messages in a row were rejected alike (%s), which points to a wrong setting."
                    + " Correct it and retry those in failed/, or raise max-rejections")
                .formatted(most, reply.reason()));
      }
    }
    return reply;
  }

  void reset() {
    length = 0;
  }
}
