package org.textspool.job;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.policy.DoubtLookUp;
import org.textspool.policy.Validation;
import org.textspool.spool.ClaimedFile;
import org.textspool.spool.Doubts;
import org.textspool.spool.JournalEntry;
import org.textspool.util.Printable;

/** The reader's look at a claimed message that may have been sent already. */
final class DoubtCheck {
  private DoubtCheck() {}

  /** Whether its gateway is known to have it. It is then to be put back, and will be settled. */
  static boolean isProven(Run run, @Nullable JournalEntry past) throws IOException {
    if (past == null || past.attempts().inDoubt() == 0) {
      return false;
    }
    Doubts doubts = run.spool().doubts();
    if (doubts.search(past.id())) {
      return true;
    }
    // This run may have begun after the wait was over, so that nobody has asked yet.
    Doubts.Doubt doubt = doubts.find(past.id()).orElse(null);
    return doubt != null
        && past.last().awaitsEvidence()
        && new DoubtLookUp(run.validator().gateways(), doubts).ask(List.of(doubt))
        && doubts.search(past.id());
  }

  /** Applies the policy that has waited for evidence, if that is to hold the message. */
  static Validation afterSilence(@Nullable JournalEntry past, Validation validation, Instant now) {
    if (past == null || !past.last().awaitsEvidence()) {
      return validation;
    }
    Instant end = past.notBefore();
    if (validation instanceof Validation.Sendable && end != null && end.isAfter(now)) {
      return validation;
    }
    return past.last()
        .policy()
        .reasonToHold(past.attempts(), past.last().reason())
        .<Validation>map(why -> new Validation.Unsendable(validation.message(), why, true))
        .orElse(validation);
  }

  /** Silence proves nothing, so the operator hears of each message that goes again after it. */
  static void announceResend(Run run, ClaimedFile file) {
    JournalEntry past = file.earlier();
    if (past != null && past.last().awaitsEvidence()) {
      run.stats()
          .addNotice("messages in doubt were sent again after doubt-wait, and may arrive twice");
      run.log()
          .announce(
              Printable.line(
                  "nothing has shown whether %s went, so it is sent again and may arrive twice"
                      .formatted(file.claim().name().original())));
    }
  }
}
