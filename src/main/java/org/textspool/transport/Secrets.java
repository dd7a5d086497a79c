package org.textspool.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Removes credentials from a text, in every spelling that a gateway or a URL may give them. */
public final class Secrets {
  private static final String MASK = "***";
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i)pass|pw|secret|token|key|auth|sig|user");

  /** A literal value in a query, a form or a JSON body. */
  private static final Pattern NAMED_VALUE =
      Pattern.compile("(?m)([\\w-]+)(?:=([^&\\s]+)|\"\\s*:\\s*\"([^\"]+)\")");

  /** A header's value may hold what ends a value elsewhere. */
  private static final Pattern HEADER =
      Pattern.compile("(?m)^\\s*([\\w-]+)\\s*: *(?:\\w+ )?(\\S.*?)\\s*$");

  private static final Pattern LONG_PATH_SEGMENT = Pattern.compile("/([\\w:%+=~-]{16,})");
  private static final int LONG_ENOUGH_FOR_A_KEY = 12;

  /** Longest first, so that a secret that contains another goes whole. */
  private final SortedSet<String> spellings =
      new TreeSet<>(
          Comparator.comparing(String::length).reversed().thenComparing(Comparator.naturalOrder()));

  public Secrets(Account account) {
    Template.CREDENTIALS.forEach(name -> account.find(name).ifPresent(this::add));
    String user = account.find("username").orElse("");
    Stream.of("password", "token")
        .forEach(name -> account.find(name).ifPresent(value -> add(Request.basic(user, value))));
    for (String setting : List.of("url", "proxy", "body")) {
      account.find(setting).ifPresent(this::addLiterals);
    }
    HEADER
        .matcher(account.find("headers").orElse(""))
        .results()
        .forEach(header -> addIfTelling(header.group(1), header.group(2)));
  }

  public String scrub(String text) {
    String clean = text;
    for (String secret : spellings) {
      if (secret.length() >= 4) {
        clean = clean.replace(secret, MASK);
      } else if (clean.contains(secret)) {
        // So short that masking it inside words would spell it out.
        clean =
            clean.replaceAll(
                "(?<![\\p{Alnum}])" + Pattern.quote(secret) + "(?![\\p{Alnum}])", MASK);
      }
    }
    return clean;
  }

  private void addLiterals(String text) {
    NAMED_VALUE
        .matcher(text)
        .results()
        .forEach(
            named ->
                addIfTelling(named.group(1), requireNonNullElse(named.group(2), named.group(3))));
    LONG_PATH_SEGMENT.matcher(text).results().forEach(segment -> addEscaped(segment.group(1)));
    Urls.login(text)
        .ifPresent(
            login ->
                List.of(
                        login.user(),
                        login.password(),
                        Request.basic(login.user(), login.password()))
                    .forEach(this::add));
  }

  private void addIfTelling(String name, String value) {
    boolean telling = SECRET_NAME.matcher(name).find() || value.length() >= LONG_ENOUGH_FOR_A_KEY;
    if (telling
        && !Template.PLACEHOLDER.matcher(value).find()
        && !name.matches("(?i)content-type|accept")) {
      addEscaped(value);
    }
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
            Pattern.compile("%..")
                .matcher(escaped)
                .replaceAll(hex -> hex.group().toLowerCase(Locale.ROOT)),
            json,
            json.replace("/", "\\/"),
            json.chars()
                .mapToObj(c -> c < 128 ? Character.toString(c) : "\\u%04x".formatted(c))
                .collect(Collectors.joining()),
            secret
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")));
  }
}
