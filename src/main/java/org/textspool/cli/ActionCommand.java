package org.textspool.cli;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.textspool.app.Action;
import org.textspool.app.ActionRequest;
import org.textspool.app.Views;
import org.textspool.util.BadInputException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code retry}, {@code hold}, {@code drop} and {@code mark-sent}. */
abstract class ActionCommand extends Subcommand.OnQueue {
  private final Action action;

  @Mixin SelectionOptions chosen;

  @Option(names = "--all", description = "Every message that it applies to.")
  boolean all;

  @Command(description = "Make failed, held or deferred messages due now.")
  static final class Retry extends ActionCommand {
    /** Not the setting of this name: a variable or a file must never redirect messages. */
    @Option(
        names = "--gateway",
        paramLabel = "NAME",
        description = "Send them through this configured gateway.")
    @Nullable String gateway;

    Retry() {
      super(Action.RETRY);
    }

    @Override
    @Nullable String gateway() {
      return gateway;
    }
  }

  @Command(description = "Move waiting messages to held/.")
  static final class Hold extends ActionCommand {
    Hold() {
      super(Action.HOLD);
    }
  }

  @Command(
      description = "Record that messages in doubt have arrived, so that they do not go again.")
  static final class MarkSent extends ActionCommand {
    MarkSent() {
      super(Action.MARK_SENT);
    }
  }

  @Command(description = "Delete messages unsent.")
  static final class Drop extends ActionCommand {
    @Option(names = "--yes", description = "Do not ask before dropping several.")
    boolean yes;

    @Option(
        names = "--import",
        paramLabel = "ID|NAME",
        description = "Those of this CSV import or campaign, which can then be imported anew.")
    @Nullable String importId;

    Drop() {
      super(Action.DROP);
    }

    @Override
    Views.Acted act(Invocation invocation, ActionRequest request)
        throws IOException, BadInputException {
      return importId == null
          ? super.act(invocation, request)
          : invocation.useCases().actions().takeBack(importId, request);
    }

    @Override
    boolean confirms(Console console, int count) {
      return yes || console.confirm("Delete " + count + " messages unsent?");
    }
  }

  ActionCommand(Action action) {
    this.action = action;
    this.chosen = new SelectionOptions(action.appliesTo());
  }

  boolean confirms(Console console, int count) {
    return false;
  }

  @Nullable String gateway() {
    return null;
  }

  Views.Acted act(Invocation invocation, ActionRequest request)
      throws IOException, BadInputException {
    return invocation.useCases().actions().act(request);
  }

  @Override
  int run(Invocation invocation) throws IOException, BadInputException {
    Console console = invocation.console();
    Views.Acted acted =
        act(
            invocation,
            new ActionRequest(
                action,
                chosen.selection(invocation),
                all || chosen.team.team != null,
                count -> confirms(console, count),
                gateway(),
                invocation.user()));
    invocation.say(acted, describe(acted));
    return acted.missed() == 0 ? Exit.OK : Exit.SOME_LEFT;
  }

  private String describe(Views.Acted acted) {
    if (acted.matched() == 0) {
      return "Nothing matched, so nothing was " + action.done() + ".";
    }
    String missed =
        acted.missed() == 0
            ? ""
            : "; " + acted.missed() + " more had been edited, or taken by a run";
    return Words.count(acted.done(), "message") + " " + action.done() + missed + ".";
  }
}
