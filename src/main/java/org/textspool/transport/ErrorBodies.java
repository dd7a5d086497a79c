package org.textspool.transport;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.textspool.message.Echo;

/**
 * Knows the bodies of a 2xx that cannot be an acceptance, for a gateway with no rule of its own.
 */
final class ErrorBodies {
  private static final Pattern PAGE =
      Pattern.compile("(?i)<(!doctype\\s+html|html|head|form|meta\\s+http-equiv)[\\s>=]");

  private static final String FAILURE =
      "err(ors?)?|fail(ed|ure)?|nok|ko|not ok|denied|rejected|refused|invalid|incorrect|wrong"
          + "|unauthori[sz]ed|forbidden|insufficient|exception|not (sent|accepted|allowed|found"
          + "|authori[sz]ed|enough)|no credits?|bad request";
  private static final String NOTHING =
      "0+|none|null|nil|false|ok|no[ _]?errors?|success\\w*|\\[]|\\{}";

  private static final Pattern SAYS_FAILURE =
      Pattern.compile(
          "(?i)(?<![a-z0-9])("
              + FAILURE
              + ")(?![a-z])|success\\W{1,3}0\\b|(success|ok)\\W{1,3}false");
  private static final Pattern SAYS_SUCCESS =
      Pattern.compile("(?i)(ok|accepted|queued)\\b(?!\\W{1,3}false)");

  /** Such as "no errors", "error_code=0" and an empty element. */
  private static final Pattern DENIES_FAILURE =
      Pattern.compile(
          ("(?i)\\b(no|0|without) (errors?|failed|rejected|invalid)\\b|</[\\w:-]+>|<[\\w:-]+ ?/>"
                  + "|<[\\w:-]+>\\s*(?=</)|(err|fail|reject|invalid)[a-z_-]{0,12}( code)?"
                  + "([\\s:=>\"']{1,4}(%s)(?![\\w.])|=(\"\"|(?=&|$)))")
              .formatted(NOTHING));

  private static final Pattern VERDICT =
      Pattern.compile("success(ful)?|issuccess|ok|accepted|status|result");
  private static final Pattern ERROR =
      Pattern.compile("(has|is)?err(ors?)?(code|message|msg|text)?");
  private static final Pattern STATE =
      Pattern.compile("status(code|text)?|state|result|response|code|type|message|msg");
  private static final List<String> WRAPPERS =
      List.of(
          "",
          "/0",
          "/data",
          "/data/0",
          "/result",
          "/response",
          "/messages/0",
          "/results/0",
          "/meta");

  private ErrorBodies() {}

  static boolean isPage(String body) {
    return body.startsWith("<") && PAGE.matcher(body).find();
  }

  /** A message may itself speak of an error, so an echo of its text does not count. */
  static boolean reportsError(HttpReply reply, String text) {
    if (reply.json().equals(JsonBody.NONE)) {
      return saysFailure(reply.body(), text);
    }
    for (String wrapper : reply.json().isNested() ? WRAPPERS : List.of("")) {
      for (Map.Entry<String, String> member : reply.json().within(wrapper).members().entrySet()) {
        if (isError(member.getKey(), member.getValue(), text)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isError(String member, String value, String text) {
    String name = member.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
    if (ERROR.matcher(name).matches()) {
      String said = JsonBody.of(value).at("/code");
      return !(said.isEmpty() ? value : said).matches("(?i)|200|" + NOTHING);
    } else if (VERDICT.matcher(name).matches()
        && value.matches(name.matches("status|result") ? "false" : "false|0")) {
      return true;
    }
    return STATE.matcher(name).matches()
        && !JsonBody.looksLike(value)
        && ((name.matches("(status)?(code)?") && value.matches("[45]\\d\\d"))
            || saysFailure(value, text));
  }

  private static boolean saysFailure(String said, String text) {
    if (SAYS_SUCCESS.matcher(said).lookingAt() || !SAYS_FAILURE.matcher(said).find()) {
      return false;
    }
    String own = Echo.of(text).hideCertainIn(said);
    return SAYS_FAILURE.matcher(DENIES_FAILURE.matcher(own).replaceAll(" ")).find();
  }
}
