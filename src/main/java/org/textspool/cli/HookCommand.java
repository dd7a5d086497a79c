package org.textspool.cli;

import java.io.IOException;
import java.util.List;
import org.textspool.app.HookService;
import org.textspool.events.HookStatus;
import org.textspool.settings.Keys;
import org.textspool.util.BadInputException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;

@Command(
    description = "See how hooks are doing, and deal with the events that they have set aside.",
    subcommands = {
      HookCommand.ListAll.class,
      HookCommand.Resend.class,
      HookCommand.Clear.class,
      HookCommand.Remove.class
    })
final class HookCommand extends CommandGroup {
  @Command(name = "list", description = "Show each hook's backlog, or one's set-aside events.")
  static final class ListAll extends Subcommand.OnQueue {
    @Parameters(arity = "0..1", paramLabel = "NAME", description = "A hook's name.")
    String name = "";

    @Mixin PageOptions paging = new PageOptions();
    @Mixin CommandSpec zone = SettingFlags.of(List.of(Keys.TIME_ZONE));

    @Override
    int run(Invocation invocation) throws IOException, BadInputException {
      HookService hooks = invocation.useCases().hooksToRead();
      if (name.isEmpty()) {
        HookService.Listed all = hooks.list();
        invocation.show(all, () -> print(all.hooks(), invocation));
      } else {
        HookService.Shown one = hooks.show(name, paging.page());
        invocation.show(one, () -> print(one, invocation));
      }
      return Exit.OK;
    }

    private static void print(List<HookStatus> hooks, Invocation invocation) {
      if (hooks.isEmpty()) {
        invocation.console().say("The queue keeps events for no hook.");
      }
      hooks.forEach(hook -> invocation.console().say(hook.describe(invocation.times())));
    }

    private static void print(HookService.Shown one, Invocation invocation) {
      print(List.of(one.hook()), invocation);
      invocation
          .console()
          .table(
              one.setAside().stream()
                  .map(aside -> List.of(aside.id(), aside.reason(), aside.event().toString()))
                  .toList());
    }
  }

  /** Changes one hook. */
  abstract static class Verb extends Subcommand.OnQueue {
    @Parameters(paramLabel = "NAME", description = "The hook's name.")
    String name = "";

    /** The sentence has places for the hook's name and for the number of events. */
    static int tell(HookService.Acted acted, String sentence, Invocation invocation) {
      invocation.say(acted, sentence.formatted(acted.hook(), HookStatus.events(acted.events())));
      return Exit.OK;
    }
  }

  @Command(name = "resend", description = "Send the events that a hook has set aside again.")
  static final class Resend extends Verb {
    @Override
    int run(Invocation invocation) throws IOException {
      return tell(
          invocation.useCases().hooks().resend(name), "Hook %s will get %s again.", invocation);
    }
  }

  @Command(
      name = "clear",
      description = "Delete a hook's set-aside events, and end its warning of lost ones.")
  static final class Clear extends Verb {
    @Override
    int run(Invocation invocation) throws IOException {
      return tell(invocation.useCases().hooks().clear(name), "Cleared hook %s of %s.", invocation);
    }
  }

  @Command(name = "remove", description = "Forget a hook, and delete the events kept for it.")
  static final class Remove extends Verb {
    @Override
    int run(Invocation invocation) throws IOException {
      return tell(
          invocation.useCases().hooks().remove(name), "Removed hook %s and %s.", invocation);
    }
  }
}
