package org.textspool.cli;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.textspool.app.Selection;
import org.textspool.search.MessageState;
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

  @Mixin CommandSpec reading = SettingFlags.of(Keys.READING);

  SelectionOptions(Set<MessageState> states) {
    for (MessageState state : states) {
      stateFlags.addOption(
          OptionSpec.builder("--" + state.label())
              .type(boolean.class)
              .initialValue(false)
              .description("Those that are " + state.label() + ".")
              .build());
    }
  }

  /** Takes any states that the command's own options add. */
  Selection selection(String... more) {
    Set<String> states = new HashSet<>(List.of(more));
    stateFlags.options().stream()
        .filter(flag -> flag.<Boolean>getValue())
        .forEach(flag -> states.add(flag.longestName().substring(2)));
    Map<String, String> filters = new HashMap<>();
    Optional.ofNullable(to).ifPresent(value -> filters.put("to", value));
    Optional.ofNullable(ref).ifPresent(value -> filters.put("ref", value));
    Optional.ofNullable(reason).ifPresent(value -> filters.put("reason", value));
    Optional.ofNullable(reasonKind).ifPresent(value -> filters.put("reason-kind", value));
    Optional.ofNullable(until).ifPresent(value -> filters.put("until", value));
    Optional.ofNullable(since).ifPresent(value -> filters.put("since", value));
    Optional.ofNullable(olderThan).ifPresent(value -> filters.put("older-than", value));
    return new Selection(names.stream().map(SelectionOptions::bareName).toList(), states, filters);
  }

  /** A name may come with its folder, as the shell completes it. */
  static String bareName(String typed) {
    return typed.substring(typed.lastIndexOf('/') + 1);
  }
}
