package org.textspool.hooks;

import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.events.EventTypes;
import org.textspool.message.Teams;
import org.textspool.settings.HookKeys;
import org.textspool.settings.Settings;
import org.textspool.settings.SettingsException;
import org.textspool.store.DlrRequests;
import org.textspool.store.HookTable;
import org.textspool.store.Transaction;
import org.textspool.transport.Urls;
import org.textspool.util.BadInputException;
import org.textspool.util.Printable;

/**
 * One hook, as its settings describe it. It has a URL with a signer, or a command, or neither if
 * each event has a {@link DlrUrl}.
 *
 * @param types none stands for all
 * @param team empty for all
 */
public record HookSettings(
    String name,
    @Nullable URI url,
    @Nullable Signer signer,
    List<String> command,
    List<String> types,
    String team,
    Duration timeout) {
  /** Checks the settings of every hook. */
  public static List<HookSettings> allIn(Settings settings) {
    return Stream.concat(
            settings.hookNames().stream().map(name -> of(name, settings.ofHook(name))),
            DlrUrl.hookNames(settings).stream()
                .map(
                    name ->
                        new HookSettings(
                            name,
                            null,
                            null,
                            List.of(),
                            DlrRequests.TYPES,
                            Teams.NONE,
                            settings.ofHook(name).positiveDuration(HookKeys.TIMEOUT))))
        .toList();
  }

  /** Every event that it takes is kept for it from now on. */
  public void register(Transaction tx) throws IOException {
    new HookTable(tx).register(name, types);
    new HookTable(tx).restrict(name, team);
  }

  @Override
  public String toString() {
    return "hook " + name;
  }

  Receiver newReceiver(Clock clock) {
    return command.isEmpty() ? new Webhook(url, signer, clock) : new Program(command);
  }

  private static HookSettings of(String name, Settings own) {
    boolean posts = own.isSet(HookKeys.URL);
    if (posts == own.isSet(HookKeys.COMMAND)) {
      throw new SettingsException(
          "hook %s needs one of %s and %s%s"
              .formatted(
                  name,
                  own.nameOf(HookKeys.URL),
                  own.nameOf(HookKeys.COMMAND),
                  posts ? ", not both" : ""));
    }
    return new HookSettings(
        name,
        own.parsed(HookKeys.URL, HookSettings::url).orElse(null),
        posts
            ? own.parsed(HookKeys.SECRET, Signer::parse)
                .orElseThrow(() -> own.missing(HookKeys.SECRET))
            : null,
        own.parsed(HookKeys.COMMAND, Program::words).orElse(List.of()),
        own.parsed(HookKeys.EVENTS, HookSettings::types).orElse(List.of()),
        own.parsed(HookKeys.TEAM, HookSettings::team).orElse(Teams.NONE),
        own.positiveDuration(HookKeys.TIMEOUT));
  }

  private static String team(String typed) {
    try {
      return Teams.named(typed);
    } catch (BadInputException e) {
      throw new IllegalArgumentException(e.reason(), e);
    }
  }

  private static URI url(String typed) {
    if (typed.contains("{")) {
      throw new IllegalArgumentException(
          "a hook's address has no placeholders; the event is in the body");
    }
    return URI.create(Urls.check(typed));
  }

  private static List<String> types(String typed) {
    List<String> types =
        Arrays.stream(typed.toLowerCase(Locale.ROOT).split("[,\\s]+"))
            .filter(type -> !type.isEmpty())
            .toList();
    for (String type : types) {
      if (!EventTypes.all().contains(type)) {
        throw new IllegalArgumentException(
            Printable.line(type, 40)
                + " is no type of event; choose from "
                + String.join(", ", EventTypes.all()));
      }
    }
    return types;
  }
}
