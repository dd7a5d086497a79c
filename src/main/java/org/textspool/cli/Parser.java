package org.textspool.cli;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.textspool.pacing.Rate;
import org.textspool.util.BadInputException;
import org.textspool.util.Durations;
import org.textspool.util.Spelling;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Builds picocli's model of the commands, and words its complaints. */
@Command(
    name = "textspool",
    description = "Sends a folder of text messages through an HTTP SMS gateway.")
final class Parser extends CommandGroup {
  private static final List<String> COMMANDS =
      List.of(
          "demo sandbox enqueue imports run serve restart stop pause resume executions status check list show find report events replies retry hold drop mark-sent opt-out export erase hook user backup restore leave-group completion"
              .split(" "));

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  /** Builds only the command that the arguments name, since reading annotations is slow. */
  static ParseResult parse(String... args) {
    boolean named = args.length > 0 && COMMANDS.contains(args[0]);
    return (named ? of(List.of(args[0])) : ofAllCommands()).parseArgs(args);
  }

  static CommandLine ofAllCommands() {
    return of(COMMANDS);
  }

  /** Quotes no value of an unknown flag, since a misspelt one's may be a secret. */
  static String describe(ParameterException failure) {
    if (failure.getCause() instanceof IllegalArgumentException wrong
        && failure.getArgSpec() instanceof OptionSpec option) {
      return "%s cannot be %s: %s"
          .formatted(
              option.longestName(),
              BadInputException.quoted(failure.getValue()),
              wrong instanceof NumberFormatException ? "give a number" : wrong.getMessage());
    }
    String help =
        "; see '" + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help'";
    if (failure instanceof UnmatchedArgumentException unmatched
        && !unmatched.getUnmatched().isEmpty()) {
      String name = unmatched.getUnmatched().get(0).split("=", 2)[0];
      if (!name.matches("[\\w-]{1,30}")) {
        return "an argument has no option in front of it" + help;
      }
      CommandSpec command = failure.getCommandLine().getCommandSpec();
      Set<String> known =
          name.startsWith("-") ? command.optionsMap().keySet() : command.subcommands().keySet();
      String guess =
          Spelling.nearest(name, known)
              .or(
                  () ->
                      known.stream()
                          .filter(each -> name.length() > 3 && each.startsWith(name))
                          .findFirst())
              .map(meant -> " (did you mean " + meant + "?)")
              .orElse("");
      return name + " is unknown here" + guess + help;
    }
    return String.valueOf(failure.getMessage()).replaceAll(" but found '.*", "") + help;
  }

  private static CommandLine of(List<String> names) {
    CommandLine parser = new CommandLine(new Parser());
    for (String name : names) {
      parser.addSubcommand(name, command(name));
    }
    parser.registerConverter(Duration.class, Durations::parse);
    parser.registerConverter(Rate.class, Rate::parse);
    parser.registerConverter(Random.class, seed -> new Random(Long.parseLong(seed)));
    // A message may begin with an at sign, and must not be replaced by a file's content.
    return parser
        .setExpandAtFiles(false)
        .setInterpolateVariables(false)
        .setUsageHelpLongOptionsMaxWidth(30);
  }

  private static Subcommand command(String name) {
    return switch (name) {
      case "demo" -> new DemoCommand();
      case "sandbox" -> new SandboxCommand();
      case "enqueue" -> new EnqueueCommand();
      case "imports" -> new ImportsCommand();
      case "run" -> new RunCommand();
      case "serve" -> new ServeCommand();
      case "user" -> new UserCommand();
      case "restart" -> new RestartCommand();
      case "stop" -> new StopCommand();
      case "pause" -> new PauseCommand.Begin();
      case "resume" -> new PauseCommand.End();
      case "executions" -> new ExecutionsCommand();
      case "status" -> new StatusCommand();
      case "check" -> new CheckCommand();
      case "list" -> new ListCommand();
      case "show" -> new ShowCommand();
      case "find" -> new FindCommand();
      case "report" -> new ReportCommand();
      case "events" -> new EventsCommand();
      case "replies" -> new RepliesCommand();
      case "retry" -> new ActionCommand.Retry();
      case "hold" -> new ActionCommand.Hold();
      case "mark-sent" -> new ActionCommand.MarkSent();
      case "drop" -> new ActionCommand.Drop();
      case "export" -> new RecipientCommand.Export();
      case "erase" -> new RecipientCommand.Erase();
      case "hook" -> new HookCommand();
      case "opt-out" -> new OptOutCommand();
      case "backup" -> new BackupCommand();
      case "restore" -> new BackupCommand.Restore();
      case "leave-group" -> new LeaveGroupCommand();
      case "completion" -> new CompletionCommand();
      default -> throw new IllegalArgumentException(name);
    };
  }
}
