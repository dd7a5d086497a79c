package org.textspool.message;

import jakarta.json.stream.JsonGenerator;
import java.util.Locale;
import java.util.regex.Pattern;
import org.textspool.util.BadInputException;

/** A team is known by its name alone, and the empty name stands for none. */
public final class Teams {
  public static final String NONE = "";

  private static final Pattern NAME = Pattern.compile("(?i)(?!none$)[a-z0-9][a-z0-9-]{0,39}");

  private Teams() {}

  /** In lower case, as it stands in a setting's name. */
  public static String named(String typed) throws BadInputException {
    if (!NAME.matcher(typed.strip()).matches()) {
      throw new BadInputException(
          BadInputException.quoted(typed)
              + " cannot be a team: give up to 40 letters, digits and hyphens, other than none");
    }
    return typed.strip().toLowerCase(Locale.ROOT);
  }

  /** Makes what is about to be hashed the team's own. Without a team, it stays as it is. */
  public static String own(String team, String hashed) {
    return team.isEmpty() ? hashed : "team " + team + "\n" + hashed;
  }

  public static void write(JsonGenerator json, String team) {
    if (!team.isEmpty()) {
      json.write("team", team);
    }
  }
}
