package org.textspool.format;

import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Optional;
import org.textspool.settings.Keys;
import org.textspool.settings.MessageKeys;
import org.textspool.settings.Settings;

/** The settings on which reading a message depends. */
public record FormatSettings(Settings settings) {
  public MessageReader reader() {
    return new MessageReader(
        new Composer(
            new RecipientLists(numbers(), MessageKeys.lists(settings)),
            TypedTime.inFile(zone().orElse(null)),
            null),
        charset(),
        settings.isOn(Keys.IGNORE_FROM));
  }

  public Numbers numbers() {
    Numbers.Check check =
        settings.choice(Keys.NUMBER_CHECK, "plan", "e164").equals("plan")
            ? Numbers.Check.PLAN
            : Numbers.Check.E164;
    return settings
        .parsed(Keys.REGION, region -> new Numbers(region, check))
        .orElseGet(() -> new Numbers(null, check));
  }

  public Charset charset() {
    try {
      return Charset.forName(settings.required(Keys.CHARSET).strip());
    } catch (IllegalArgumentException e) {
      throw settings.wrong(
          Keys.CHARSET, "give an encoding such as UTF-8, ISO-8859-15 or windows-1252");
    }
  }

  public Optional<ZoneId> zone() {
    try {
      return settings.parsed(Keys.TIME_ZONE, ZoneId::of);
    } catch (DateTimeException e) {
      throw settings.wrong(Keys.TIME_ZONE, "give a name such as Europe/London or UTC");
    }
  }
}
