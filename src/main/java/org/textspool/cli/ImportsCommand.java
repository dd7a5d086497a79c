package org.textspool.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.textspool.search.CampaignQueries;
import org.textspool.settings.Keys;
import org.textspool.util.Times;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(description = "List imports and campaigns, with their messages by state.")
final class ImportsCommand extends Subcommand.OnQueue {
  @Option(names = "--team", paramLabel = "NAME", description = "Only this team's campaigns.")
  @Nullable String team;

  @Mixin CommandSpec reading = SettingFlags.of(Keys.READING);

  @Override
  int run(Invocation invocation) throws IOException {
    CampaignQueries.Listed all = invocation.useCases().campaigns().list();
    invocation.show(all, () -> print(all.imports(), invocation));
    return Exit.OK;
  }

  private static void print(List<CampaignQueries.Summary> imports, Invocation invocation) {
    if (imports.isEmpty()) {
      invocation.console().say("The queue has no imports.");
      return;
    }
    Times times = invocation.times();
    List<String> head = new ArrayList<>(List.of("IMPORT", "CAMPAIGN", "UPDATED"));
    imports.get(0).states().keySet().forEach(state -> head.add(state.toUpperCase(Locale.ROOT)));
    List<List<String>> rows = new ArrayList<>(List.of(head));
    for (CampaignQueries.Summary each : imports) {
      String name = Objects.requireNonNullElse(each.name(), "-");
      List<String> row = new ArrayList<>(List.of(each.id()));
      row.add(each.team() == null ? name : name + " (" + each.team() + ")");
      row.add(times.of(each.updatedAt()));
      each.states().values().forEach(count -> row.add(count.toString()));
      rows.add(row);
    }
    invocation.console().table(rows);
  }
}
