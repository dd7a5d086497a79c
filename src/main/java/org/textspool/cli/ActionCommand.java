package org.textspool.cli;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.textspool.app.Wiring;
import org.textspool.index.Action;
import org.textspool.index.Filter;
import org.textspool.index.Finder;
import org.textspool.index.MessageActions;
import org.textspool.settings.SettingsException;
import org.textspool.spool.MessageState;
import org.textspool.spool.QueueStore;
import org.textspool.spool.StoredMessage;
import org.textspool.util.BadInputException;

/** {@code retry}, {@code hold} and {@code drop}. */
record ActionCommand(Action action) implements Command {
  @Override
  public Usage usage() {
    String summary =
        switch (action) {
          case RETRY -> "Make failed, held or deferred messages due now.";
          case HOLD -> "Move waiting messages to held/.";
          case DROP -> "Delete messages unsent.";
        };
    Usage usage =
        Selection.addTo(Usage.onQueue(action.label(), summary), action.appliesTo())
            .flag("all", "Every message that it applies to.");
    return action == Action.DROP ? usage.flag("yes", "Do not ask before dropping several.") : usage;
  }

  @Override
  public int run(Invocation call) throws IOException, BadInputException {
    Wiring wiring = call.wiring();
    Set<MessageState> states = Selection.states(call);
    Filter filter = Selection.filter(call, wiring);
    if (states.isEmpty() && filter.equals(Filter.ANY) && !call.has("all")) {
      throw new SettingsException(
          "say which messages: by name, by a filter such as --to, or with --all");
    }
    try (QueueStore store = wiring.store()) {
      Finder finder = call.finder(wiring, store);
      List<StoredMessage> items =
          finder
              .items(states.isEmpty() ? action.appliesTo() : states, filter, Integer.MAX_VALUE)
              .shown();
      Optional<String> missing = filter.firstNameMissingFrom(items);
      if (missing.isPresent()) {
        throw new SettingsException(
            "there is nothing to %s under the name %s; 'textspool show' tells where it is"
                .formatted(action.label(), missing.get()));
      }
      if (action == Action.DROP && items.size() > 1 && !call.has("yes")) {
        confirm(call.console(), items.size());
      }
      MessageActions.Result result = MessageActions.perform(action, items, finder, user(call));
      call.answer(
          result::writeTo,
          () ->
              call.console()
                  .say(
                      "%s %s%s."
                          .formatted(
                              Words.count(result.done().size(), "message"),
                              action.event().label(),
                              result.missed() == 0
                                  ? ""
                                  : "; a run had already taken " + result.missed() + " more")));
      return result.missed() == 0 ? Exit.OK : Exit.SOME_LEFT;
    }
  }

  private static void confirm(Console console, int count) throws IOException {
    if (!console.interactive() || !console.confirm("Delete " + count + " messages unsent?")) {
      throw new SettingsException(
          "nothing was dropped; to delete all " + count + " unsent, add --yes");
    }
  }

  /** Operators act as the service's user, so the history also names who they really are. */
  private static String user(Invocation call) {
    String user = System.getProperty("user.name", "?");
    String real = call.environment().getOrDefault("SUDO_USER", user);
    return real.equals(user) ? user : real + " as " + user;
  }
}
