package org.textspool.job;

import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.textspool.policy.Clearance;
import org.textspool.policy.SendGuard;
import org.textspool.policy.Validation;
import org.textspool.spool.ClaimedFile;
import org.textspool.spool.Copy;
import org.textspool.spool.KeptBackFiles;

/** The reader's last look at a claimed message: is it a duplicate, or over a limit? */
final class GuardCheck {
  private GuardCheck() {}

  /**
   * Null if the file is not to become an item, and has been put back or removed. So a duplicate
   * counts in no step metric, and its lease goes back unused.
   *
   * @param fitsLease whether it can be sent under its lease, and is not only to be looked at
   */
  static @Nullable ClaimedMessage apply(Run run, ClaimedMessage claimed, boolean fitsLease)
      throws IOException {
    ClaimedFile file = claimed.file();
    SendGuard guard = run.validator().guard();
    Copy copy = Copy.of(file, Objects.requireNonNull(file.message()), run.validator().reader());
    Clearance clearance = fitsLease ? guard.admit(copy) : guard.look(copy);
    if (clearance instanceof Clearance.Hold hold) {
      return new ClaimedMessage(
          claimed.lease(), file, new Validation.Unsendable(file.message(), hold.reason(), true));
    }
    if (clearance instanceof Clearance.Duplicate duplicate) {
      guard.onRemoval(copy);
      new KeptBackFiles(run.spool())
          .remove(file, run.execution(), duplicate.reason(), duplicate.firstId());
      run.stats().count(Outcome.DUPLICATE, file, duplicate.reason());
      return null;
    }
    if (fitsLease && clearance.equals(Clearance.GO)) {
      return claimed;
    }
    run.spool().putBack(file.claim());
    return null;
  }
}
