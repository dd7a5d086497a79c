package org.textspool.cli;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.textspool.app.Wiring;
import org.textspool.index.Filter;
import org.textspool.settings.Keys;
import org.textspool.spool.MessageState;
import org.textspool.util.BadInputException;

/**
 * The options with which {@code list}, {@code retry}, {@code hold} and {@code drop} choose
 * messages.
 */
final class Selection {
  private Selection() {}

  static Usage addTo(Usage usage, Set<MessageState> states) {
    states.forEach(state -> usage.flag(state.label(), "Those that are " + state.label() + "."));
    return usage
        .option("to", "NUMBER", "Those for this recipient.")
        .option("ref", "TEXT", "Those with this reference.")
        .option("reason", "TEXT", "Those whose reason contains this.")
        .option("since", "TIME", "Those from within this time, such as 2h.")
        .option("older-than", "TIME", "Those from before that.")
        .arguments("NAME", "0..*", "File names or ids.")
        .settings(Keys.READING);
  }

  /** Empty if none was named. */
  static Set<MessageState> states(Invocation call) {
    return Arrays.stream(MessageState.values())
        .filter(state -> call.has(state.label()))
        .collect(Collectors.toCollection(() -> EnumSet.noneOf(MessageState.class)));
  }

  /** A name may come with its folder, as the shell completes it. */
  static Filter filter(Invocation call, Wiring wiring) throws BadInputException {
    List<String> names = call.arguments().stream().map(Selection::bareName).toList();
    return Filter.parse(names, call::option, wiring.numbers(), wiring.time().now());
  }

  static String bareName(String typed) {
    return typed.substring(typed.lastIndexOf('/') + 1);
  }
}
