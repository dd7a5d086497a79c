package org.textspool.cli;

import static java.util.Objects.requireNonNullElse;

import jakarta.batch.operations.BatchRuntimeException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.Logger;
import org.textspool.index.Action;
import org.textspool.settings.SettingsException;
import org.textspool.util.BadInputException;
import org.textspool.util.Disk;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses the arguments, runs a command, and turns whatever goes wrong into a line and a code. */
public final class Main {
  private final Map<String, Command> commands = new LinkedHashMap<>();
  private final CommandLine parser;

  Main() {
    String version =
        requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "unpackaged");
    CommandSpec root =
        new Usage("textspool", "Sends a folder of text messages through an HTTP SMS gateway.")
            .spec();
    root.version("textspool " + version);
    root.addOption(
        OptionSpec.builder("-V", "--version")
            .versionHelp(true)
            .description("Show the version.")
            .build());
    List<Command> all =
        List.of(
            new DemoCommand(),
            new SandboxCommand(),
            new EnqueueCommand(),
            new RunCommand(),
            new RestartCommand(),
            new StopCommand(),
            new ExecutionsCommand(),
            new StatusCommand(),
            new ListCommand(),
            new ShowCommand(),
            new ActionCommand(Action.RETRY),
            new ActionCommand(Action.HOLD),
            new ActionCommand(Action.DROP),
            new LeaveGroupCommand(),
            new CompletionCommand());
    for (Command command : all) {
      CommandSpec spec = command.usage().spec();
      commands.put(spec.name(), command);
      root.addSubcommand(spec.name(), spec);
    }
    // A message may begin with an at sign, and must not be replaced by a file's content.
    parser = new CommandLine(root).setExpandAtFiles(false).setInterpolateVariables(false);
  }

  public static void main(String[] args) {
    if (System.getProperty("java.util.logging.config.file") == null) {
      System.setProperty("org.jboss.logging.provider", "jdk");
      LogManager.getLogManager().reset();
      Logger.getLogger("").setLevel(Level.OFF);
    }
    Signals.exit(() -> new Main().run(args, System.getenv(), Console.system()));
  }

  int run(String[] args, Map<String, String> environment, Console console) {
    Consumer<String> complain =
        problem -> {
          console.warn(problem);
          if (List.of(args).contains("--json")) {
            console.json(json -> json.write("error", problem));
          }
        };
    try {
      return dispatch(parser.parseArgs(args), environment, console);
    } catch (ParameterException e) {
      complain.accept(describe(e));
      return Exit.USAGE;
    } catch (SettingsException | BadInputException e) {
      complain.accept(String.valueOf(e.getMessage()));
      return Exit.USAGE;
    } catch (IOException e) {
      complain.accept(Disk.describe(e));
      return Exit.FAILED;
    } catch (BatchRuntimeException e) {
      complain.accept(Disk.describe(JobStore.unusable(e)));
      return Exit.FAILED;
    } catch (OutOfMemoryError e) {
      complain.accept("out of memory: choose fewer messages, or put -Xmx2g in JAVA_OPTS");
      return Exit.FAILED;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Exit.FAILED;
    }
  }

  private int dispatch(ParseResult parsed, Map<String, String> environment, Console console)
      throws IOException, BadInputException, InterruptedException {
    ParseResult chosen = parsed.hasSubcommand() ? parsed.subcommand() : parsed;
    if (parsed.isVersionHelpRequested()) {
      parser.printVersionHelp(console.out());
      return Exit.OK;
    }
    Command command = commands.get(chosen.commandSpec().name());
    boolean asked = chosen.isUsageHelpRequested() || parsed.isUsageHelpRequested();
    if (asked || command == null) {
      chosen
          .commandSpec()
          .commandLine()
          .usage(asked ? console.out() : console.err(), CommandLine.Help.Ansi.OFF);
      return asked ? Exit.OK : Exit.USAGE;
    }
    return command.run(new Invocation(chosen, environment, console));
  }

  /** Quotes no value, since a misspelt flag's may be a secret. */
  private static String describe(ParameterException failure) {
    String help =
        "; see '" + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help'";
    if (failure instanceof UnmatchedArgumentException unmatched
        && !unmatched.getUnmatched().isEmpty()) {
      String name = unmatched.getUnmatched().get(0).split("=", 2)[0];
      if (!name.matches("[\\w-]{1,30}")) {
        return "an argument has no option in front of it" + help;
      }
      List<String> near = unmatched.getSuggestions();
      return name
          + " is unknown here"
          + (near.isEmpty() || near.size() > 3
              ? ""
              : " (did you mean " + String.join(" or ", near) + "?)")
          + help;
    }
    return String.valueOf(failure.getMessage()).replaceAll(" but found '.*", "") + help;
  }
}
