package org.textspool.cli;

import java.io.File;
import java.util.List;
import org.textspool.settings.Key;
import org.textspool.settings.Keys;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** What a command takes. Built in code, because the flags of settings follow from their keys. */
final class Usage {
  private final CommandSpec spec = CommandSpec.create().interpolateVariables(false);

  Usage(String name, String summary) {
    spec.name(name)
        .usageMessage()
        .description(summary)
        .sortOptions(false)
        .abbreviateSynopsis(true)
        .width(100)
        .longOptionsMaxWidth(30);
    spec.addOption(
        OptionSpec.builder("-h", "--help").usageHelp(true).description("Show this help.").build());
  }

  /** With the options that find a queue, and {@code --json}. */
  static Usage onQueue(String name, String summary) {
    return new Usage(name, summary)
        .settings(Keys.PLACE)
        .flag("json", "Print one JSON object, and nothing else.");
  }

  Usage settings(List<Key> keys) {
    for (Key key : keys) {
      String help =
          key.help()
              + (key.fallback() == null || key.isSwitch()
                  ? ""
                  : " Default: " + key.fallback() + ".");
      OptionSpec.Builder option =
          OptionSpec.builder("--" + key.name()).description(help).userObject(key);
      if (key.isSwitch()) {
        spec.addOption(option.type(boolean.class).build());
      } else {
        // A secret's flag exists only to be refused without its value being echoed.
        boolean isPath = key.label().equals("DIR") || key.label().equals("FILE");
        option
            .type(String.class)
            .paramLabel(key.label())
            .hidden(key.exposure() == Key.Exposure.SECRET);
        spec.addOption((isPath ? option.type(File.class) : option).build());
      }
    }
    return this;
  }

  Usage flag(String name, String help) {
    spec.addOption(OptionSpec.builder("--" + name).type(boolean.class).description(help).build());
    return this;
  }

  Usage option(String name, String label, String help) {
    spec.addOption(
        OptionSpec.builder("--" + name)
            .type(label.equals("FILE") ? File.class : String.class)
            .paramLabel(label)
            .description(help)
            .build());
    return this;
  }

  Usage arguments(String label, String arity, String help) {
    spec.addPositional(
        PositionalParamSpec.builder()
            .index(arity.endsWith("*") ? "0..*" : "0")
            .arity(arity)
            .required(!arity.startsWith("0"))
            .type(String[].class)
            .paramLabel(label)
            .description(help)
            .build());
    return this;
  }

  Usage footer(String text) {
    spec.usageMessage().footer("", text);
    return this;
  }

  CommandSpec spec() {
    return spec;
  }
}
