package org.textspool.app;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.textspool.app.RefusedException.Rule;
import org.textspool.search.Filter;
import org.textspool.search.MessageState;
import org.textspool.search.Outcomes;

/**
 * Which messages a person asked for, as typed.
 *
 * @param states labels of {@link MessageState}, or just one that the history answers for
 * @param filters by the names in {@link Filter#OPTIONS}
 */
public record Selection(List<String> names, Set<String> states, Map<String, String> filters) {
  public static final String EVENTS = "events";

  private static final Set<String> PAST =
      Set.of(
          Outcomes.SENT,
          Outcomes.DELIVERED,
          Outcomes.UNDELIVERED,
          Outcomes.DUPLICATE,
          Outcomes.RESENT,
          EVENTS);

  boolean isEmpty() {
    return names.isEmpty() && states.isEmpty() && filters.isEmpty();
  }

  boolean readsHistory() {
    return states.size() == 1 && PAST.containsAll(states);
  }

  /** Empty for events of every kind. */
  Set<String> events() {
    return states.contains(EVENTS) ? Set.of() : states;
  }

  /** Those that were named, or else all that are allowed. */
  Set<MessageState> statesAmong(Set<MessageState> allowed) {
    List<String> labels = allowed.stream().map(MessageState::label).toList();
    if (!labels.containsAll(states)) {
      throw new RefusedException(Rule.WRONG_STATE, "state must be among " + labels);
    }
    Set<MessageState> chosen = EnumSet.copyOf(allowed);
    chosen.removeIf(state -> !states.isEmpty() && !states.contains(state.label()));
    return chosen;
  }
}
