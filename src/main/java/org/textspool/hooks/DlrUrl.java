package org.textspool.hooks;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.JsonObject;
import java.net.URI;
import java.net.URL;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.textspool.settings.ServerKeys;
import org.textspool.settings.Settings;
import org.textspool.store.DlrRequests;
import org.textspool.transport.Form;
import org.textspool.util.BadInputException;
import org.textspool.util.Printable;

/**
 * The URL at which a program wants Kannel's delivery reports, with Kannel's escapes in it.
 *
 * @param host no escape can change it or the port
 * @param mask the sum of the types that are wanted
 */
public record DlrUrl(String template, String host, int port, int mask) {
  private static final String HOST = "([\\w.-]+|\\[[0-9a-f:.]+])(?::([0-9]{1,5}))?";
  private static final Pattern URL =
      Pattern.compile("(?is)http(s?)://(?:[^/?#@]*@)?" + HOST + "([/?#].*)?");
  private static final Pattern ESCAPE = Pattern.compile("%(#[^#]*#[^#]*#|.)");
  private static final Pattern STRAY =
      Pattern.compile("%(?!\\p{XDigit}{2})|[^\\w%/?:@&=+$,;!*'().~-]");
  private static final int LONGEST = 2000;

  /**
   * @param known what some escapes stand for, by their letters
   */
  public static DlrUrl of(String typed, int mask, Map<Character, String> known)
      throws BadInputException {
    Matcher url = URL.matcher(typed);
    BadInputException misformed = new BadInputException("DLR-URL field misformed");
    if (!url.matches() || typed.length() > LONGEST || typed.contains("\0")) {
      throw misformed;
    }
    String template = fillPart(typed, known);
    int usual = url.group(1).isEmpty() ? 80 : 443;
    int port = url.group(3) == null ? usual : Integer.parseInt(url.group(3));
    if (template.length() > 2 * LONGEST || port > 65_535) {
      throw misformed;
    }
    return new DlrUrl(template, url.group(2).toLowerCase(Locale.ROOT), port, mask);
  }

  public String address() {
    return host + ":" + port;
  }

  /** The hook that makes its calls; empty if the settings do not allow its host. */
  public Optional<String> hookIn(Settings settings) {
    return Stream.of(address(), host)
        .map(allowed -> DlrRequests.HOOK_PREFIX + allowed)
        .filter(hookNames(settings)::contains)
        .findFirst();
  }

  public String templateFor(String recipient) {
    return fillPart(template, Map.of('p', recipient, 'q', recipient.replaceFirst("^00", "+")));
  }

  /** Without the template, which may hold a secret. */
  @Override
  public String toString() {
    return address();
  }

  static List<String> hookNames(Settings settings) {
    List<String> hosts =
        Arrays.stream(
                settings
                    .text(ServerKeys.DLR_HOSTS)
                    .orElse("")
                    .toLowerCase(Locale.ROOT)
                    .split("[,\\s]+"))
            .filter(host -> !host.isEmpty())
            .distinct()
            .toList();
    if (!hosts.stream().allMatch(host -> host.matches(HOST))) {
      throw settings.wrong(
          ServerKeys.DLR_HOSTS,
          "give hosts, each with a port or without, such as shop.example,127.0.0.1:8000");
    }
    return hosts.stream().map(host -> DlrRequests.HOOK_PREFIX + host).toList();
  }

  /** The URL to call for an event, as the outbox has it. */
  static URI filled(JsonObject event) {
    Map<Character, String> values = valuesOf(event);
    String text =
        ESCAPE
            .matcher(event.getString(DlrRequests.URL))
            .replaceAll(
                escape -> {
                  char letter = escape.group(1).charAt(0);
                  String value = values.get(letter);
                  String unknown = letter == '%' ? "%" : escape.group();
                  return Matcher.quoteReplacement(
                      value == null ? unknown : URLEncoder.encode(value, UTF_8));
                })
            .replaceFirst("(?s)#.*", "");
    // The brackets of an IPv6 address stay, and anything else that a URL cannot hold is escaped.
    Matcher parts = Pattern.compile("(?s)(\\w+://)([^/?]*@)?([^/?]*)(.*)").matcher(text);
    return URI.create(
        parts.replaceFirst(
            url ->
                Matcher.quoteReplacement(
                    url.group(1)
                        + escaped(Objects.requireNonNullElse(url.group(2), ""))
                        + url.group(3)
                        + escaped(url.group(4)))));
  }

  private static Map<Character, String> valuesOf(JsonObject event) {
    String word = event.getString("event");
    int type = DlrRequests.typeOf(word);
    String reason = event.getString("reason", "");
    String reply =
        switch (type) {
          case 8 -> "ACK/";
          case 16 -> "NACK/" + (reason.isEmpty() ? word : reason);
          default -> reason;
        };
    Instant time = Instant.parse(event.getString("time")).truncatedTo(ChronoUnit.SECONDS);
    Map<Character, String> values = new HashMap<>();
    BiConsumer<String, String> put =
        (letters, value) -> letters.chars().forEach(letter -> values.put((char) letter, value));
    put.accept("#DfrRsSuvV", "");
    put.accept("cmM", "-1");
    put.accept("C", "UTF-8");
    put.accept("O", "00");
    put.accept("d", String.valueOf(type));
    put.accept("aAb", reply);
    put.accept("k", reply.replaceFirst("\\s.*", ""));
    put.accept("F", event.getString("gatewayId", ""));
    put.accept("i", event.getString("gateway", ""));
    put.accept("I", event.getString("id"));
    put.accept("PQ", event.getString("from", ""));
    put.accept("t", time.toString().replace('T', ' ').replace("Z", ""));
    put.accept("T", String.valueOf(time.getEpochSecond()));
    return values;
  }

  /** Fills in some escapes, so that the others can be filled in later. */
  private static String fillPart(String template, Map<Character, String> values) {
    return ESCAPE
        .matcher(template)
        .replaceAll(
            escape -> {
              String value = values.get(escape.group(1).charAt(0));
              return Matcher.quoteReplacement(
                  value == null
                      ? escape.group()
                      : URLEncoder.encode(Printable.line(value, 64), UTF_8).replace("%", "%%"));
            });
  }

  private static String escaped(String part) {
    return STRAY.matcher(part).replaceAll(stray -> Form.escape(stray.group()));
  }
}
