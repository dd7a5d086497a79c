package org.textspool.cli;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.textspool.app.Selection;
import org.textspool.search.Filter;
import org.textspool.search.MessageState;
import org.textspool.search.Outcomes;
import org.textspool.settings.Keys;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options with which {@code list}, {@code retry}, {@code hold} and {@code drop} choose. */
final class SelectionOptions {
  @Mixin CommandSpec stateFlags = CommandSpec.create();

  @Option(names = "--to", paramLabel = "NUMBER", description = "Those for this recipient.")
  @Nullable String to;

  @Option(names = "--ref", paramLabel = "TEXT", description = "Those with this reference.")
  @Nullable String ref;

  @Option(
      names = "--reason",
      paramLabel = "TEXT",
      description = "Those whose reason contains this.")
  @Nullable String reason;

  @Option(
      names = "--reason-kind",
      paramLabel = "KIND",
      description = "One group of list --by-reason.")
  @Nullable String reasonKind;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "Those from this time on, such as 2h, yesterday or 2026-12-01 09:00.")
  @Nullable String since;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "Those from before this time. A day means its start.")
  @Nullable String until;

  @Option(names = "--older-than", paramLabel = "TIME", description = "The same as --until.")
  @Nullable String olderThan;

  @Parameters(paramLabel = "NAME", arity = "0..*", description = "File names or ids.")
  List<String> names = new ArrayList<>();

  @Mixin TeamOption team = new TeamOption();

  @Mixin CommandSpec reading = SettingFlags.of(Keys.READING);

  SelectionOptions(Set<MessageState> states) {
    states.forEach(state -> with(state.label(), "Those that are " + state.label() + "."));
  }

  /** The states are those of the command's flags that are set. */
  Selection selection(Invocation invocation) {
    Set<String> states = new HashSet<>();
    stateFlags.options().stream()
        .map(flag -> flag.longestName().substring(2))
        .filter(invocation::has)
        .forEach(states::add);
    if (states.contains(Outcomes.SENT)) {
      states.remove(Selection.EVENTS);
    }
    return new Selection(
        names.stream().map(SelectionOptions::bareName).toList(),
        states,
        invocation.options(Filter.OPTIONS));
  }

  /** Adds a flag that chooses the messages in a state. */
  SelectionOptions with(String state, String description) {
    stateFlags.addOption(
        OptionSpec.builder("--" + state)
            .type(boolean.class)
            .initialValue(false)
            .description(description)
            .build());
    return this;
  }

  /** A name may come with its folder, as the shell completes it. */
  static String bareName(String typed) {
    return typed.substring(typed.lastIndexOf('/') + 1);
  }
}
