package org.textspool.delivery;

import org.textspool.message.Message;
import org.textspool.spool.Attempts;
import org.textspool.spool.Claim;
import org.textspool.spool.Fingerprint;

/** A claimed message on its way from the reader to the processor. */
public final class Parcel {
  final Turn turn;
  final Claim claim;
  final Fingerprint content;
  final Validation verdict;
  final Attempts attempts;

  Parcel(Turn turn, Claim claim, Fingerprint content, Validation verdict, Attempts attempts) {
    this.turn = turn;
    this.claim = claim;
    this.content = content;
    this.verdict = verdict;
    this.attempts = attempts;
  }

  /** Who it is for or, where the file does not say, its name. */
  String addressee() {
    Message message = verdict.message();
    return message == null ? claim.name().toString() : message.to().address();
  }
}
