package org.textspool.cli;

import static java.util.Objects.requireNonNull;

import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A command's help. One with many options shows the common ones, so that it fits a screen. */
final class Usage {
  static final String ALL = "--help-all";

  private static final List<String> OF_SENDING =
      List.of("The queue: queue config", "The gateway: url gateway from rate workers");

  private static final Map<String, Brief> BRIEFS =
      Map.of(
          "run",
              new Brief(
                  Stream.concat(OF_SENDING.stream(), Stream.of("The run: watch wait dry-run json"))
                      .toList(),
                  "--queue queue --url http://127.0.0.1:8089/sms --rate 20/s"),
          "restart", new Brief(OF_SENDING, "--queue queue --url http://127.0.0.1:8089/sms"),
          "serve",
              new Brief(
                  Stream.concat(OF_SENDING.stream(), Stream.of("The server: listen public-url"))
                      .toList(),
                  "--queue queue --url http://127.0.0.1:8089/sms --listen 8080"),
          "enqueue",
              new Brief(
                  List.of(
                      "The queue: queue config",
                      "The message: to text from ref priority send-at dedup-key",
                      "A sheet: csv replace dry-run"),
                  "--queue queue --to +12025550101 --text 'Pump 3 is down.'"));

  /**
   * @param groups each a heading, a colon, and the names of its options
   */
  private record Brief(List<String> groups, String example) {}

  private Usage() {}

  static void print(CommandLine command, boolean all, PrintStream out) {
    CommandSpec spec = command.getCommandSpec();
    Brief brief = BRIEFS.get(spec.name());
    if (all || brief == null) {
      command.usage(out, CommandLine.Help.Ansi.OFF);
      return;
    }
    CommandLine.Help help =
        new CommandLine.Help(spec, CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF));
    out.print(
        help.synopsisHeading() + help.synopsis(help.synopsisHeadingLength()) + help.description());
    for (String group : brief.groups()) {
      String[] parts = group.split(": ", 2);
      out.println(parts[0] + ":");
      for (String name : parts[1].split(" ", -1)) {
        OptionSpec option = requireNonNull(spec.findOption("--" + name), name);
        String flag = "--" + name + (option.arity().max() == 0 ? "" : "=" + option.paramLabel());
        CommandLine.Help.TextTable row =
            CommandLine.Help.TextTable.forColumns(
                help.colorScheme(),
                new CommandLine.Help.Column(30, 2, CommandLine.Help.Column.Overflow.SPAN),
                new CommandLine.Help.Column(70, 0, CommandLine.Help.Column.Overflow.WRAP));
        row.addRowValues(flag, String.join(" ", option.description()));
        out.print(row);
      }
    }
    out.printf(
        "%nExample: %1$s %2$s%n'%1$s %3$s' lists every option.%n",
        spec.qualifiedName(), brief.example(), ALL);
  }
}
