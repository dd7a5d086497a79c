package org.textspool.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.textspool.app.Role;
import org.textspool.message.Teams;
import org.textspool.util.BadInputException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Add, list or remove the users of serve, or give one a new password.",
    subcommands = {
      UserCommand.Add.class,
      UserCommand.ListAll.class,
      UserCommand.Password.class,
      UserCommand.Remove.class
    })
final class UserCommand extends CommandGroup {

  public record Added(String name, String role, @Nullable String team, String password) {}

  public record Listed(String name, String role, @Nullable String team) {}

  @Command(
      name = "add",
      description = "Add a user, and print its password. That is not shown again.")
  static final class Add extends Subcommand.OnQueue {
    @Parameters(paramLabel = "NAME", description = "The name to log in with.")
    String name = "";

    @Option(
        names = "--role",
        required = true,
        paramLabel = "ROLE",
        description =
            "A sender queues messages, a reader sees everything, and an operator may do anything.")
    String role = "";

    @Option(
        names = "--team",
        paramLabel = "NAME",
        description = "It sees and touches only this team's messages and replies.")
    @Nullable String team;

    @Override
    int run(Invocation invocation) throws IOException, BadInputException {
      Role chosen =
          Role.labelled(role.strip().replaceFirst("^textspool-", ""))
              .orElseThrow(
                  () ->
                      new BadInputException(
                          "--role cannot be "
                              + BadInputException.quoted(role)
                              + ": choose one of sender, reader, operator"));
      String own = team == null ? Teams.NONE : Teams.named(team);
      String password = invocation.useCases().users().add(name, chosen, own);
      invocation.say(new Added(name, chosen.label(), shown(own), password), password);
      return Exit.OK;
    }
  }

  @Command(name = "list", description = "List the users with their roles and teams.")
  static final class ListAll extends Subcommand.OnQueue {
    @Override
    int run(Invocation invocation) throws IOException {
      List<Listed> all =
          invocation.useCases().users().all().stream()
              .map(user -> new Listed(user.name(), user.role().label(), shown(user.team())))
              .toList();
      int columns = all.stream().anyMatch(user -> user.team() != null) ? 3 : 2;
      List<List<String>> rows = new ArrayList<>(List.of(List.of("NAME", "ROLE", "TEAM")));
      all.forEach(
          user -> rows.add(List.of(user.name(), user.role(), requireNonNullElse(user.team(), ""))));
      rows.replaceAll(row -> row.subList(0, columns));
      invocation.show(Map.of("users", all), () -> invocation.console().table(rows));
      return Exit.OK;
    }
  }

  @Command(name = "password", description = "Print a new password, and refuse the old one.")
  static final class Password extends Subcommand.OnQueue {
    @Parameters(paramLabel = "NAME", description = "The user's name.")
    String name = "";

    @Override
    int run(Invocation invocation) throws IOException, BadInputException {
      String password = invocation.useCases().users().renewPassword(name);
      invocation.say(Map.of("name", name, "password", password), password);
      return Exit.OK;
    }
  }

  @Command(name = "remove", description = "Remove a user. Its next request is refused.")
  static final class Remove extends Subcommand.OnQueue {
    @Parameters(paramLabel = "NAME", description = "The user's name.")
    String name = "";

    @Override
    int run(Invocation invocation) throws IOException, BadInputException {
      invocation.useCases().users().remove(name);
      invocation.say(Map.of("removed", name), "Removed " + name + ".");
      return Exit.OK;
    }
  }

  private static @Nullable String shown(String team) {
    return team.isEmpty() ? null : team;
  }
}
