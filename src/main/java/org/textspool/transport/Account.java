package org.textspool.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import org.textspool.format.Values;
import org.textspool.settings.CallbackKeys;
import org.textspool.settings.GatewayKeys;
import org.textspool.settings.Key;
import org.textspool.settings.Settings;
import org.textspool.util.BadInputException;
import org.textspool.util.Decoding;
import org.textspool.util.Disk;
import org.textspool.util.Printable;

/** One gateway's settings, by their bare names. A missing or wrong one ends the command. */
public final class Account {
  private static final int LONGEST_CREDENTIAL = 64 * 1024;

  private final Settings settings;
  private final @Nullable String receiptUrl;
  private final Map<Key, String> fromFiles = new HashMap<>();

  /**
   * Reads each credential's file once, so that the secret that is sent is the one that is masked.
   */
  Account(String name, Settings settings) {
    this.settings = settings;
    read(GatewayKeys.PASSWORD_FILE, GatewayKeys.PASSWORD);
    read(GatewayKeys.TOKEN_FILE, GatewayKeys.TOKEN);
    Optional<String> secret = settings.parsed(CallbackKeys.SECRET, Account::callbackSecret);
    boolean wanted = settings.isOn(CallbackKeys.RECEIPTS);
    receiptUrl =
        Callbacks.publicUrl(settings, name, "receipt")
            .filter(url -> wanted)
            .flatMap(url -> secret.map(token -> url + "?token=" + token))
            .orElse(null);
  }

  /** Where a send should ask for its receipts, with a query that holds the secret. */
  public Optional<String> receiptUrl() {
    return Optional.ofNullable(receiptUrl);
  }

  public Optional<String> find(String setting) {
    Key key = GatewayKeys.byName(setting);
    if (key.equals(GatewayKeys.URL) || key.equals(GatewayKeys.PROXY)) {
      return settings.parsed(key, Urls::check);
    }
    if (key.equals(GatewayKeys.FROM)) {
      return settings.parsed(key, Account::sender);
    }
    Optional<String> value = settings.text(key).map(String::strip);
    if (key.exposure() == Key.Exposure.SECRET
        && value.filter(text -> !isOneLine(text)).isPresent()) {
      throw wrong(setting, "remove the line break or control character from it");
    }
    return value.or(() -> Optional.ofNullable(fromFiles.get(key)));
  }

  public String require(String setting) {
    return find(setting).orElseThrow(() -> settings.missing(GatewayKeys.byName(setting)));
  }

  /** The configured URL, with the usual path added if it has none. */
  public String url(@Nullable String usualHost, String usualPath) {
    String url = usualHost == null ? require("url") : find("url").orElse(usualHost);
    if (url.contains("{")) {
      throw wrong("url", "give it without placeholders, or leave out the gateway's name");
    }
    return url.replaceFirst(
        "^([^/]*//[^/?]*)/?(?=\\?|$)", "$1" + Matcher.quoteReplacement(usualPath));
  }

  public RuntimeException wrong(String setting, String cure) {
    return settings.wrong(GatewayKeys.byName(setting), cure);
  }

  private void read(Key file, Key credential) {
    if (settings.isSet(file) && settings.isSet(credential)) {
      throw settings.wrong(file, "set either it or " + settings.nameOf(credential) + ", not both");
    }
    settings
        .parsed(file, path -> credentialIn(Path.of(path)))
        .ifPresent(value -> fromFiles.put(credential, value));
  }

  private static String credentialIn(Path file) {
    try (InputStream content = Files.newInputStream(file)) {
      byte[] bytes = content.readNBytes(LONGEST_CREDENTIAL);
      String value = Decoding.file(bytes, UTF_8, "save it as UTF-8").strip();
      if (value.isEmpty()) {
        throw new IllegalArgumentException("the file is empty; write the credential in it");
      }
      if (bytes.length == LONGEST_CREDENTIAL || !isOneLine(value)) {
        throw new IllegalArgumentException("the file must hold the credential alone, on one line");
      }
      return value;
    } catch (IOException e) {
      throw new IllegalArgumentException("give a readable file (" + Disk.describe(e) + ")", e);
    } catch (BadInputException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** It is pasted into URLs, where Kannel would read any escape as one of its own. */
  private static String callbackSecret(String typed) {
    if (!typed.matches("[\\w.-]{6,}")) {
      throw new IllegalArgumentException(
          "give six or more letters, digits, - and _, such as 'openssl rand -hex 12' prints");
    }
    return typed;
  }

  private static boolean isOneLine(String text) {
    return Printable.line(text).equals(text);
  }

  private static String sender(String typed) {
    try {
      return requireNonNullElse(Values.sender(typed), "");
    } catch (BadInputException e) {
      throw new IllegalArgumentException("give a number or a short name on one line", e);
    }
  }
}
