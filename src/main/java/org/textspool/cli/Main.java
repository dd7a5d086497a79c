package org.textspool.cli;

import jakarta.batch.operations.BatchRuntimeException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.Logger;
import org.textspool.app.RefusedException;
import org.textspool.app.Stores;
import org.textspool.search.Check;
import org.textspool.settings.SettingsException;
import org.textspool.util.BadInputException;
import org.textspool.util.Disk;
import org.textspool.util.Release;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Parses the arguments, runs a command, and turns whatever goes wrong into a line and a code. */
public final class Main {
  /** Reports a problem, and returns the code to exit with. */
  private interface Complaint {
    int make(String problem, int exit);
  }

  private Main() {}

  public static void main(String[] args) {
    // Picocli would look for Groovy and load converters that no option needs, at each start.
    System.setProperty("picocli.disable.closures", "true");
    // Or the job's XML would be read with the parser that is there only for workbooks.
    System.setProperty(
        "javax.xml.stream.XMLInputFactory", "com.sun.xml.internal.stream.XMLInputFactoryImpl");
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    if (System.getProperty("java.util.logging.config.file") == null) {
      System.setProperty("org.jboss.logging.provider", "jdk");
      LogManager.getLogManager().reset();
      Logger.getLogger("").setLevel(Level.OFF);
    }
    if (args.length > 0 && List.of("run", "restart", "demo").contains(args[0])) {
      // The longest part of the start, so it begins before the arguments are even parsed.
      Container.warmUp();
    }
    Signals.exit(() -> run(args, System.getenv(), Console.system()));
  }

  static int run(String[] args, Map<String, String> environment, Console console) {
    List<String> words = List.of(args);
    boolean json = words.contains("--json");
    if (words.indexOf("status") == 0
        && words.stream().anyMatch(word -> word.matches("--check(=.*)?"))) {
      return check(args, environment, console, json);
    }
    return run(
        args,
        environment,
        console,
        (problem, exit) -> {
          console.warn(problem);
          if (json) {
            console.json(object -> object.write("error", problem));
          }
          return exit;
        });
  }

  /** A monitor would read the usual codes for failure and wrong usage as warning and critical. */
  private static int check(
      String[] args, Map<String, String> environment, Console console, boolean json) {
    Complaint unknown =
        (problem, exit) ->
            StatusCommand.report(new Check(Check.Level.UNKNOWN, problem, List.of()), json, console);
    try {
      return run(args, environment, console, unknown);
    } catch (RuntimeException e) {
      return unknown.make("the queue's status cannot be read: " + e.getMessage(), Exit.FAILED);
    }
  }

  private static int run(
      String[] args, Map<String, String> environment, Console console, Complaint complaint) {
    try {
      return dispatch(Parser.parse(args), environment, console);
    } catch (ParameterException e) {
      return complaint.make(Parser.describe(e), Exit.USAGE);
    } catch (RefusedException e) {
      return complaint.make(describe(e), Exit.USAGE);
    } catch (SettingsException | BadInputException e) {
      return complaint.make(String.valueOf(e.getMessage()), Exit.USAGE);
    } catch (IOException e) {
      return complaint.make(Disk.describe(e), Exit.FAILED);
    } catch (BatchRuntimeException e) {
      return complaint.make(Disk.describe(JobStore.unusable(e)), Exit.FAILED);
    } catch (OutOfMemoryError e) {
      return complaint.make(
          "out of memory: choose fewer messages, or put -Xmx2g in JAVA_OPTS", Exit.FAILED);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Exit.FAILED;
    }
  }

  private static int dispatch(ParseResult parsed, Map<String, String> environment, Console console)
      throws IOException, BadInputException, InterruptedException {
    ParseResult chosen = parsed;
    boolean help = parsed.isUsageHelpRequested();
    while (chosen.hasSubcommand()) {
      chosen = chosen.subcommand();
      help |= chosen.isUsageHelpRequested();
    }
    if (parsed.isVersionHelpRequested()) {
      console.say("textspool " + Release.VERSION);
      return Exit.OK;
    }
    CommandLine command = chosen.commandSpec().commandLine();
    boolean all = chosen.hasMatchedOption(Usage.ALL);
    if (help || all) {
      Usage.print(command, all, console.out());
      return Exit.OK;
    }
    Subcommand subcommand = command.getCommand();
    try (Stores stores = new Stores(subcommand.sends(), console::warn)) {
      if (!subcommand.sends()) {
        Signals.stopOnlyBetweenWrites(stores);
      }
      return subcommand.run(new Invocation(chosen, environment, console, stores));
    }
  }

  private static String describe(RefusedException refusal) {
    String message = String.valueOf(refusal.getMessage());
    return switch (refusal.rule()) {
      case NOTHING_CHOSEN -> message + " such as --to, or with --all";
      case WRONG_STATE ->
          "--sent, --events and their like read the history, so they take no other state";
      case NAME_NOT_AMONG_CHOSEN -> message + "; 'textspool show' tells where it is";
      case NOT_CONFIRMED, DOUBTFUL_SHEET -> message + ", add --yes";
      case NOTHING_TO_RESTART -> message + ": use 'textspool run'";
      case WRONG_PARAMETER,
          TOO_LATE,
          NO_SUCH_MESSAGE,
          HOOK_IN_USE,
          KEY_REUSED,
          WRONG_EXECUTION_STATUS ->
          message;
    };
  }
}
