package org.textspool.gateway;

import java.util.stream.Collectors;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.SortedSet;
import java.util.stream.Stream;
import java.util.TreeSet;
import java.net.URLDecoder;
import java.net.URLEncoder;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

/** Removes credentials from a text, in every spelling that a gateway or a URL may give them. */
public final class Secrets {
  private static final String MASK = "***";
  private static final Pattern SECRET_NAME = Pattern.compile("(?i)pass|pw|secret|token|key|auth|sig|user");

  /** A literal value in a query, a form, a header or a JSON body. */
  private static final Pattern NAMED_VALUE =
      Pattern.compile("(?m)([\\w-]+)(?:=([^&\\s]+)|\"\\s*:\\s*\"([^\"]+)\"|: *(?:\\w+ )?([^\\s/]\\S*)$)");

  private static final Pattern LONG_PATH_SEGMENT = Pattern.compile("/([\\w:%+=~-]{16,})");
  private static final int LONG_ENOUGH_FOR_A_KEY = 12;

  /** Longest first, so that a secret that contains another goes whole. */
  private final SortedSet<String> spellings =
      new TreeSet<>(Comparator.comparing(String::length).reversed().thenComparing(Comparator.naturalOrder()));

  public Secrets(Account account) {
    Template.CREDENTIALS.forEach(name -> account.find(name).ifPresent(this::add));
    String user = account.find("username").orElse("");
    Stream.of("password", "token").forEach(name -> account.find(name).ifPresent(value -> add(Request.basic(user, value))));
    for (String setting : List.of("url", "proxy", "headers", "body")) {
      account.find(setting).ifPresent(this::addLiterals);
    }
  }

  public String scrub(String text) {
    String clean = text;
    for (String secret : spellings) {
      if (secret.length() >= 4) {
        clean = clean.replace(secret, MASK);
      } else if (clean.contains(secret)) {
        // So short that masking it inside words would spell it out.
        clean = clean.replaceAll("(?<![\\p{Alnum}])" + Pattern.quote(secret) + "(?![\\p{Alnum}])", MASK);
      }
    }
    return clean;
  }

  private void addLiterals(String text) {
    Matcher named = NAMED_VALUE.matcher(text);
    while (named.find()) {
      String value = requireNonNullElse(named.group(2), requireNonNullElse(named.group(3), String.valueOf(named.group(4))));
      boolean telling = SECRET_NAME.matcher(named.group(1)).find() || value.length() >= LONG_ENOUGH_FOR_A_KEY;
      if (telling && !Template.PLACEHOLDER.matcher(value).find() && !named.group(1).equalsIgnoreCase("content-type")) {
        addEscaped(value);
      }
    }
    LONG_PATH_SEGMENT.matcher(text).results().forEach(segment -> addEscaped(segment.group(1)));
    Urls.login(text).ifPresent(login -> List.of(login.user(), login.password(), Request.basic(login.user(), login.password())).forEach(this::add));
  }

  private void addEscaped(String value) {
    add(value);
    if (value.matches("(?:[^%]|%\\p{XDigit}{2})*+")) {
      add(URLDecoder.decode(value, UTF_8));
      add(URLDecoder.decode(value.replace("+", "%2B"), UTF_8));
    }
  }

  private void add(String secret) {
    if (secret.isBlank()) {
      return;
    }
    String escaped = Form.escape(secret);
    String json = Template.jsonEscape(secret);
    spellings.addAll(
        List.of(
            secret,
            escaped,
            URLEncoder.encode(secret, UTF_8),
            Pattern.compile("%..").matcher(escaped).replaceAll(hex -> hex.group().toLowerCase(Locale.ROOT)),
            json,
            json.replace("/", "\\/"),
            json.chars().mapToObj(c -> c < 128 ? Character.toString(c) : "\\u%04x".formatted(c)).collect(Collectors.joining()),
            secret.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("\"", "&quot;")));
  }
}
