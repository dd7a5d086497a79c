package org.textspool.app;

import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.textspool.format.FormatSettings;
import org.textspool.policy.Limits;
import org.textspool.policy.OptOutException;
import org.textspool.policy.OptOutList;
import org.textspool.policy.QuietHours;
import org.textspool.policy.SendingRules;
import org.textspool.routing.Gateways;
import org.textspool.settings.Keys;
import org.textspool.settings.Settings;
import org.textspool.settings.SettingsException;
import org.textspool.settings.TeamKeys;

/** Reads the settings that say whether and when a message may go. */
record RuleSettings(Settings settings) {
  private static final Pattern HOURS =
      Pattern.compile("([0-9]{1,2}):([0-9]{2}) ?[-\u2013] ?([0-9]{1,2}):([0-9]{2})");

  SendingRules rules() {
    SendingRules rules =
        new SendingRules(
            settings.isSet(Keys.LIFETIME) ? settings.positiveDuration(Keys.LIFETIME) : null,
            quietHours().orElse(null),
            settings
                .path(Keys.OPT_OUT)
                .map(file -> new OptOutList(file, new FormatSettings(settings).numbers()))
                .orElse(null),
            Limits.of(settings, zone()));
    try {
      rules.refresh();
    } catch (OptOutException e) {
      throw new SettingsException(String.valueOf(e.getMessage()));
    }
    return rules;
  }

  void checkTeamsUse(Gateways gateways) {
    Limits.of(settings, zone())
        .teams()
        .forEach(
            (team, limits) -> {
              for (String name : limits.gateways()) {
                if (gateways.named(name) == null) {
                  throw settings.ofTeam(team).wrong(TeamKeys.GATEWAY, gateways.whyNone(name));
                }
              }
            });
  }

  Optional<QuietHours> quietHours() {
    return settings.parsed(Keys.QUIET_HOURS, this::quietHours);
  }

  private Optional<ZoneId> zone() {
    return new FormatSettings(settings).zone();
  }

  private QuietHours quietHours(String typed) {
    Matcher hours = HOURS.matcher(typed);
    String cure = "give two different times of day, such as 21:00-08:00";
    if (!hours.matches()) {
      throw new IllegalArgumentException(cure);
    }
    int[] parts = IntStream.rangeClosed(1, 4).map(i -> Integer.parseInt(hours.group(i))).toArray();
    if (parts[0] > 24
        || parts[2] > 24
        || parts[1] > 59
        || parts[3] > 59
        || (parts[0] % 24 == parts[2] % 24 && parts[1] == parts[3])) {
      throw new IllegalArgumentException(cure);
    }
    boolean byRecipient =
        settings.choice(Keys.QUIET_ZONE, "time-zone", "recipient").equals("recipient");
    return new QuietHours(
        LocalTime.of(parts[0] % 24, parts[1]),
        LocalTime.of(parts[2] % 24, parts[3]),
        byRecipient
            ? zone().orElse(ZoneOffset.UTC)
            : zone().orElseThrow(() -> settings.missing(Keys.TIME_ZONE)),
        settings.choice(Keys.QUIET_HIGH, "pass", "wait").equals("pass"),
        byRecipient);
  }
}
