package org.textspool.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.textspool.app.Role;
import org.textspool.app.Users;
import org.textspool.util.BadInputException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Add, list or remove the users of serve.",
    subcommands = {UserCommand.Add.class, UserCommand.ListAll.class, UserCommand.Remove.class})
final class UserCommand extends CommandGroup {

  private static Users users(Invocation invocation) throws IOException {
    return invocation.useCases().users();
  }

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
      String password = users(invocation).add(name, chosen);
      invocation.answer(
          object ->
              object.write("name", name).write("role", chosen.label()).write("password", password),
          () -> invocation.console().say(password));
      return Exit.OK;
    }
  }

  @Command(name = "list", description = "List the users and their roles.")
  static final class ListAll extends Subcommand.OnQueue {
    @Override
    int run(Invocation invocation) throws IOException {
      List<Users.User> all = users(invocation).all();
      List<List<String>> rows = new ArrayList<>(List.of(List.of("NAME", "ROLE")));
      all.forEach(user -> rows.add(List.of(user.name(), user.role().label())));
      invocation.answer(
          object -> {
            object.writeStartArray("users");
            all.forEach(
                user ->
                    object
                        .writeStartObject()
                        .write("name", user.name())
                        .write("role", user.role().label())
                        .writeEnd());
            object.writeEnd();
          },
          () -> invocation.console().table(rows));
      return Exit.OK;
    }
  }

  @Command(name = "remove", description = "Remove a user. Its next request is refused.")
  static final class Remove extends Subcommand.OnQueue {
    @Parameters(paramLabel = "NAME", description = "The user's name.")
    String name = "";

    @Override
    int run(Invocation invocation) throws IOException, BadInputException {
      users(invocation).remove(name);
      invocation.answer(
          object -> object.write("removed", name),
          () -> invocation.console().say("Removed " + name + "."));
      return Exit.OK;
    }
  }
}
