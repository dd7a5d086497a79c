package org.textspool.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Removes credentials from a text, in every spelling that a gateway or a URL may give them. */
final class Secrets {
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
  private final NavigableSet<String> spellings =
      new TreeSet<>(
          Comparator.comparing(String::length).reversed().thenComparing(Comparator.naturalOrder()));

  /** Values that say who the account is, and cannot open it. */
  private final Set<String> usernames = new HashSet<>();

  /** The spellings of everything but those. */
  private final NavigableSet<String> keys = new TreeSet<>(spellings.comparator());

  Secrets(Account account) {
    account.find("username").ifPresent(usernames::add);
    Template.CREDENTIALS.forEach(name -> account.find(name).ifPresent(this::add));
    Stream.of("callback-secret", "signing-secret")
        .forEach(name -> account.find(name).ifPresent(this::add));
    String user = account.find("username").orElse("");
    Stream.of("password", "token")
        .forEach(
            name -> account.find(name).ifPresent(value -> add(Request.encodedLogin(user, value))));
    for (String setting : List.of("url", "proxy", "body")) {
      account.find(setting).ifPresent(this::addLiterals);
    }
    HEADER
        .matcher(account.find("headers").orElse(""))
        .results()
        .forEach(header -> addIfTelling(header.group(1), header.group(2)));
    keys.addAll(spellings);
    Stream.of("password", "token").forEach(name -> account.find(name).ifPresent(usernames::remove));
    usernames.forEach(name -> spellingsOf(name).forEach(keys::remove));
  }

  String scrub(String text) {
    return mask(text, spellings);
  }

  /** Gateways build their ids from the username, and an id is of use only as it came. */
  String scrubId(String id) {
    return mask(id, keys);
  }

  private static String mask(String text, Set<String> secrets) {
    String clean = text;
    for (String secret : secrets) {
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
    Urls.login(text).ifPresent(this::addLogin);
  }

  private void addLogin(Urls.Login login) {
    add(login.user());
    add(login.password());
    add(Request.encodedLogin(login.user(), login.password()));
    // A user without a password is a key.
    if (!login.password().isEmpty() && !login.password().equals(login.user())) {
      usernames.add(login.user());
    }
  }

  private void addIfTelling(String name, String value) {
    boolean telling = SECRET_NAME.matcher(name).find() || value.length() >= LONG_ENOUGH_FOR_A_KEY;
    if (telling
        && !Template.PLACEHOLDER.matcher(value).find()
        && !name.matches("(?i)content-type|accept")) {
      addEscaped(value);
      if (name.matches("(?i)user(_?name)?")) {
        usernames.add(value);
      }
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
    if (!secret.isBlank()) {
      spellings.addAll(spellingsOf(secret));
    }
  }

  private static List<String> spellingsOf(String secret) {
    String escaped = Form.escape(secret);
    String json = JsonSupport.escape(secret);
    return List.of(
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
            .replace("\"", "&quot;"));
  }
}
