package org.textspool.routing;

import java.util.regex.Pattern;
import org.textspool.message.SendResult;

/** Tells a wrong setting from bad messages: only the first gets the same rejection for everyone. */
final class RejectionStreak {
  /** Request ids, times and numbers differ between replies that mean the same. */
  private static final Pattern VARYING = Pattern.compile("[\\w-]*\\d[\\w-]{3,}");

  private final int most;
  private String wording = "";
  private String firstRecipient = "";
  private boolean severalRecipients;
  private int length;

  /** Zero turns it off. */
  RejectionStreak(int most) {
    this.most = most;
  }

  /** The same result or, once the streak is too long, a refusal whose cause is open. */
  SendResult review(SendResult result, String recipient) {
    if (result instanceof SendResult.Accepted) {
      reset();
    } else if (result instanceof SendResult.Rejected rejected && !rejected.aboutRecipient()) {
      String alike = wordingOf(result.reason());
      if (length == 0 || !alike.equals(wording)) {
        reset();
        wording = alike;
        firstRecipient = recipient;
      }
      severalRecipients |= !recipient.equals(firstRecipient);
      length++;
      if (isTooLong()) {
        return new SendResult.Fatal(
            "%d messages in a row were rejected alike (%s), which points to a wrong setting. Correct it and retry those in failed/, or raise max-rejections"
                .formatted(most, result.reason()));
      }
    }
    return result;
  }

  static String wordingOf(String reason) {
    return VARYING.matcher(reason).replaceAll("#");
  }

  boolean isTooLong() {
    return most > 0 && length > most && severalRecipients;
  }

  void reset() {
    length = 0;
    severalRecipients = false;
  }
}
