package org.textspool.cli;

import java.io.IOException;
import org.textspool.app.RecipientService;
import org.textspool.message.Recipient;
import org.textspool.settings.Keys;
import org.textspool.util.BadInputException;
import org.textspool.util.JsonText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code export} and {@code erase}. */
abstract class RecipientCommand extends Subcommand.OnQueue {
  @Parameters(paramLabel = "NUMBER", description = "The person's number, in any spelling.")
  String number = "";

  @Mixin CommandSpec reading = SettingFlags.of(Keys.READING);

  @Command(description = "Print all that is stored about one person, as JSON.")
  static final class Export extends RecipientCommand {
    @Override
    int run(Invocation invocation) throws IOException, BadInputException {
      RecipientService recipients = invocation.useCases().recipients();
      invocation.console().say(JsonText.of(recipients.export(recipients.parse(number))));
      return Exit.OK;
    }
  }

  @Command(description = "Remove all that is stored about one person. An opt-out stays in force.")
  static final class Erase extends RecipientCommand {
    @Option(names = "--yes", description = "Do not ask first.")
    boolean yes;

    @Override
    int run(Invocation invocation) throws IOException, BadInputException {
      RecipientService recipients = invocation.useCases().recipients();
      Recipient phone = recipients.parse(number);
      Console console = invocation.console();
      if (!yes
          && !console.confirm("Erase all about " + phone + " for good, unsent messages too?")) {
        throw new BadInputException("nothing was erased; to erase it for good, add --yes");
      }
      RecipientService.Erased erased = recipients.erase(phone, invocation.user());
      invocation.say(
          erased,
          "Erased %s (%d unsent), %d %s and %s.%s"
              .formatted(
                  Words.count(erased.messages(), "message"),
                  erased.unsent(),
                  erased.replies(),
                  erased.replies() == 1 ? "reply" : "replies",
                  Words.count(erased.files(), "other file"),
                  erased.optedOut() ? " The opt-out stays in force." : ""));
      for (String file : erased.left()) {
        console.warn(
            file
                + " is left as it is: it mentions the number but is not that person's, or cannot be"
                + " read");
      }
      return erased.left().isEmpty() ? Exit.OK : Exit.SOME_LEFT;
    }
  }
}
