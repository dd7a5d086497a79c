package org.textspool.routing;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The texts, recipients and senders for which several messages were shown to be refused. Further
 * messages that share one need no comparison of their own, if they are refused in the same words.
 */
final class RefusedTraits {
  private static final int ENOUGH = 3;
  private static final int MOST_REMEMBERED = 10_000;

  private final Map<Object, Refusals> byTrait = new HashMap<>();

  private record Refusals(int count, String wording) {}

  private record Sender(String name) {}

  void add(Traits message, String reason) {
    if (byTrait.size() > MOST_REMEMBERED) {
      byTrait.clear();
    }
    Refusals one = new Refusals(1, RejectionStreak.wordingOf(reason));
    traitsOf(message)
        .forEach(
            trait ->
                byTrait.merge(
                    trait,
                    one,
                    (old, next) ->
                        old.wording().equals(next.wording())
                            ? new Refusals(old.count() + 1, old.wording())
                            : next));
  }

  void passed(Traits message) {
    if (!byTrait.isEmpty()) {
      traitsOf(message).forEach(byTrait::remove);
    }
  }

  boolean covers(Traits message) {
    return !byTrait.isEmpty() && proven(message).findAny().isPresent();
  }

  boolean explains(Traits message, String reason) {
    return proven(message)
        .anyMatch(refusals -> refusals.wording().equals(RejectionStreak.wordingOf(reason)));
  }

  private Stream<Refusals> proven(Traits message) {
    return traitsOf(message).stream()
        .map(byTrait::get)
        .filter(refusals -> refusals != null && refusals.count() >= ENOUGH);
  }

  private static List<Object> traitsOf(Traits message) {
    return message.sender() == null
        ? List.of(message.recipient(), message.text())
        : List.of(message.recipient(), message.text(), new Sender(message.sender()));
  }
}
