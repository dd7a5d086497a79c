package org.textspool.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.Set;
import org.textspool.testing.Cli;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Runs a command in the tests' own JVM, which saves the start of another. */
public final class InProcess {
  private InProcess() {}

  /** Commands that send or serve own their process: its signals, and its one Weld container. */
  public static boolean canRun(String[] args) {
    ParseResult parsed;
    try {
      parsed = Parser.parse(args);
    } catch (ParameterException wrongUsage) {
      return true;
    }
    ParseResult chosen = parsed.subcommand();
    if (chosen == null) {
      // The version is in the jar's manifest.
      return !parsed.isVersionHelpRequested();
    }
    return chosen.isUsageHelpRequested()
        || chosen.matchedOptionValue("--dry-run", false)
        || !Set.of("run", "restart", "demo", "sandbox", "serve")
            .contains(chosen.commandSpec().name());
  }

  public static Cli.Result run(String[] args, Map<String, String> environment, byte[] input) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Console console =
        new Console(
            new ByteArrayInputStream(input),
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8),
            false);
    int exit = Main.run(args, environment, console);
    return new Cli.Result(exit, out.toString(UTF_8), err.toString(UTF_8));
  }
}
