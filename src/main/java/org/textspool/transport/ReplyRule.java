package org.textspool.transport;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * A test on a reply, as a user writes it: statuses, then optionally a value or a pattern.
 *
 * <pre>
 * 429
 * 2xx ~ERROR:14\b
 * 4xx /errors/0/code=40300,40310
 * </pre>
 */
record ReplyRule(ReplyClass replyClass, Pattern status, @Nullable Predicate<HttpReply> body) {
  private static final Pattern FORM =
      Pattern.compile("((?:[1-5][0-9x]{2},?)*)\\s*(?:~(.+)|(/[^=]*)=(.*))?");

  /** Several rules are separated by semicolons. */
  static List<ReplyRule> parse(ReplyClass replyClass, String rules) {
    return Arrays.stream(rules.split(";"))
        .filter(rule -> !rule.isBlank())
        .map(rule -> one(replyClass, rule.strip()))
        .toList();
  }

  boolean matches(HttpReply reply) {
    return status.matcher(String.valueOf(reply.status())).matches()
        && (body == null || body.test(reply));
  }

  private static ReplyRule one(ReplyClass replyClass, String rule) {
    Matcher typed = FORM.matcher(rule);
    if (!typed.matches()) {
      throw new IllegalArgumentException(
          "write rules like 429; 2xx ~ERROR:14; 400 /error/code=7,8");
    }
    String statuses =
        typed.group(1).isEmpty() ? "..." : typed.group(1).replace('x', '.').replace(',', '|');
    Predicate<HttpReply> body = null;
    if (typed.group(2) != null) {
      Pattern pattern = pattern(typed.group(2).strip());
      body = reply -> pattern.matcher(reply.body()).find();
    } else if (typed.group(3) != null) {
      String path = typed.group(3).strip();
      List<String> values = List.of(typed.group(4).strip().split("\\s*,\\s*"));
      body = reply -> values.contains(reply.at(path));
    }
    return new ReplyRule(replyClass, Pattern.compile(statuses), body);
  }

  /** Reads a value from a reply: at a JSON path, or as the first group of {@code ~PATTERN}. */
  static Function<HttpReply, String> extractor(String place) {
    if (place.startsWith("/")) {
      return reply -> reply.at(place);
    }
    if (!place.startsWith("~")) {
      throw new IllegalArgumentException("give a JSON path such as /data/id, or ~ and a pattern");
    }
    Pattern pattern = pattern(place.substring(1));
    return reply -> {
      Matcher found = pattern.matcher(reply.body());
      return found.find()
          ? requireNonNullElse(found.group(Math.min(1, found.groupCount())), "")
          : "";
    };
  }

  private static Pattern pattern(String text) {
    try {
      return Pattern.compile(text);
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException("a pattern is wrong (" + e.getDescription() + ")", e);
    }
  }
}
