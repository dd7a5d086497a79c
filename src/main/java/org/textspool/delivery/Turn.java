package org.textspool.delivery;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.pacing.Permit;

/** A worker's right to one message and, unless that is bound to fail, to one request. */
final class Turn implements Choice {
  private final Candidate candidate;
  private final @Nullable Gateway route;
  private @Nullable Permit permit;
  private @Nullable FileName alias;

  Turn(Candidate candidate, @Nullable Gateway route, @Nullable Permit permit) {
    this.candidate = candidate;
    this.route = route;
    this.permit = permit;
  }

  Candidate candidate() {
    return candidate;
  }

  /** The gateway that gave the permit, which may be a fallback. */
  @Nullable Gateway route() {
    return route;
  }

  void returnedAs(FileName name) {
    alias = name;
  }

  /** The file's new name, if it could not have its own back. */
  @Nullable FileName alias() {
    return alias;
  }

  /** Hands the permit over, once. */
  void spendPermit(Consumer<Permit> use) {
    Permit unspent = permit;
    permit = null;
    if (unspent != null) {
      use.accept(unspent);
    }
  }
}
