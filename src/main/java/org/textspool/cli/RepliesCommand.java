package org.textspool.cli;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.app.ReplyService;
import org.textspool.app.UseCases;
import org.textspool.message.Reply;
import org.textspool.search.Conversations;
import org.textspool.settings.Keys;
import org.textspool.store.ReplyTable;
import org.textspool.util.BadInputException;
import org.textspool.util.Times;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(description = "List replies, newest first, with the messages that they answer.")
final class RepliesCommand extends Subcommand.OnQueue {
  private static final long PAUSE_MILLIS = 250;
  private static final List<String> HEADINGS = List.of("RECEIVED", "FROM", "REF", "TEXT");

  @Option(names = "--from", paramLabel = "NUMBER", description = "From this number or name.")
  @Nullable String from;

  @Option(names = "--ref", paramLabel = "REF", description = "To a message with this ref.")
  @Nullable String ref;

  @Option(
      names = "--keyword",
      paramLabel = "WORD",
      description = "That say this, such as C or STOP.")
  @Nullable String keyword;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "From this time on, such as 2h or 2026-12-01.")
  @Nullable String since;

  @Option(
      names = "--follow",
      description = "Print a line for each, oldest first, and go on as more come.")
  boolean follow;

  @Mixin PageOptions paging = new PageOptions();

  @Mixin
  CommandSpec reading = SettingFlags.of(List.of(Keys.REGION, Keys.NUMBER_CHECK, Keys.TIME_ZONE));

  @Override
  int run(Invocation invocation) throws IOException, BadInputException, InterruptedException {
    UseCases useCases = invocation.useCases();
    Conversations.Wanted wanted = useCases.wantedReplies(invocation.options(ReplyService.OPTIONS));
    Times times = invocation.times();
    if (!follow) {
      ReplyTable.Found found = useCases.conversations().list(wanted, paging.page());
      invocation.show(found, () -> print(found, times, invocation.console()));
      return Exit.OK;
    }
    for (long last = 0; !invocation.console().out().checkError(); Thread.sleep(PAUSE_MILLIS)) {
      // Asked for each time, since a new queue gets its database only with its first run.
      for (ReplyTable.Kept kept : useCases.conversations().after(last, wanted)) {
        invocation.say(kept.reply(), String.join("  ", cells(kept.reply(), times)));
        last = kept.seq();
      }
    }
    return Exit.FAILED;
  }

  private static void print(ReplyTable.Found found, Times times, Console console) {
    if (found.total() == 0) {
      console.say("The history has no such reply.");
    } else {
      console.page(HEADINGS, found.replies().stream().map(one -> cells(one, times)), found.total());
    }
  }

  private static List<String> cells(Reply reply, Times times) {
    Reply.InReplyTo message = reply.inReplyTo();
    return List.of(
        times.of(reply.receivedAt()),
        reply.from(),
        Words.orDash(message == null ? null : message.ref()),
        Words.orDash(reply.text()));
  }
}
