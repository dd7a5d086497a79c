package org.textspool.settings;

import java.net.URL;
import java.util.List;
import java.util.stream.Stream;

/**
 * The settings of a gateway: bare for the default one, and after {@code gateway.NAME.} for others.
 */
public final class GatewayKeys {
  public static final String KINDS = "twilio, vonage, infobip, kannel, jasmin, android";
  public static final Key GATEWAY =
      Key.open("gateway", "NAME", null, "One of " + KINDS + ", or a configured one.");
  public static final Key TYPE = Key.open("type", "NAME", null, "One of " + KINDS + ".");
  public static final Key PREFIXES =
      Key.open("prefixes", "+44,+33", null, "The numbers that it serves.");
  public static final Key URL =
      Key.unstored("url", "URL", "The endpoint. With {to} and {text} in it, a GET.");
  public static final Key FROM =
      Key.open("from", "SENDER", null, "The sender of messages that name none.");
  public static final Key RATE =
      Key.open("rate", "200/s", null, "A ceiling, such as 200/s, 30/min or 1000/h.");
  public static final Key RATE_UNIT =
      Key.open("rate-unit", "messages|segments", "messages", "What the rate counts.");
  public static final Key TIMEOUT =
      Key.open("timeout", "TIME", "30s", "The longest that one request may take.");
  public static final Key CONNECT_TIMEOUT =
      Key.open("connect-timeout", "TIME", "5s", "The longest wait for each address of the host.");
  public static final Key MAX_SEGMENTS =
      Key.open(
          "max-segments",
          "N",
          null,
          "A longer message fails. Default: 10; Vonage 6, Jasmin 5, Kannel 1.");
  public static final Key MAX_REJECTIONS =
      Key.open(
          "max-rejections",
          "N",
          "20",
          "Suspect the gateway after this many like rejections; 0 never.");
  public static final Key FALLBACK =
      Key.open("fallback", "NAME", null, "The gateway to use while this one is down.");
  public static final Key CA_FILE =
      Key.open("ca-file", "FILE", null, "PEM certificates to trust in place of the JVM's.");
  public static final Key CLIENT_CERT =
      Key.open("client-cert", "FILE", null, "A PEM certificate to show to the gateway.");
  public static final Key CLIENT_KEY =
      Key.open("client-key", "FILE", null, "Its private key in PEM, unless that file has it.");
  public static final Key PASSWORD = Key.secret("password", "Its password or secret.");
  public static final Key TOKEN = Key.secret("token", "A bearer token or API key.");
  public static final Key PASSWORD_FILE =
      Key.open("password-file", "FILE", null, "A file that holds the password.");
  public static final Key TOKEN_FILE =
      Key.open("token-file", "FILE", null, "A file that holds the token.");
  public static final Key PROXY = Key.unstored("proxy", "URL", "An HTTP proxy.");

  private static final List<Key> CUSTOM_SENDS =
      List.of(
          Key.open("method", "GET|POST|PUT", null, "Custom gateway: the HTTP method."),
          Key.unstored("headers", "TEXT", "Custom gateway: Name: value, one on each line."),
          Key.open("auth", "basic|bearer|none", null, "Custom gateway: how credentials are sent."),
          Key.unstored("body", "TEMPLATE", "Custom gateway: a form or JSON with placeholders."),
          Key.open("when-accepted", "RULES", null, "Custom gateway: replies that mean taken."),
          Key.open("when-throttled", "RULES", null, "Custom gateway: replies that mean slow down."),
          Key.open("when-fault", "RULES", null, "Custom gateway: passing faults."),
          Key.open("when-doubt", "RULES", null, "Custom gateway: replies that may mean taken."),
          Key.open("when-rejected", "RULES", null, "Custom gateway: faults of the message."),
          Key.open("when-bad-number", "RULES", null, "Custom gateway: faults of the recipient."),
          Key.open("when-unsubscribed", "RULES", null, "Custom gateway: the recipient opted out."),
          Key.open("when-stop", "RULES", null, "Custom gateway: faults that may be the account's."),
          Key.open("id-at", "PATH", null, "Custom gateway: where a reply has the message's id."),
          Key.open("reason-at", "PATH", null, "Custom gateway: where a reply has its reason."));

  /** These describe a gateway that is not built in. */
  public static final List<Key> CUSTOM =
      Stream.concat(CUSTOM_SENDS.stream(), CallbackKeys.CUSTOM.stream()).toList();

  private static final List<Key> COMMON =
      List.of(
          URL,
          FROM,
          RATE,
          RATE_UNIT,
          TIMEOUT,
          CONNECT_TIMEOUT,
          MAX_SEGMENTS,
          MAX_REJECTIONS,
          FALLBACK,
          CA_FILE,
          CLIENT_CERT,
          CLIENT_KEY,
          PROXY,
          Key.open("device", "ID", null, "For android: the phone to send from."),
          Key.secret("username", "The account, API key or user."),
          PASSWORD,
          PASSWORD_FILE,
          TOKEN,
          TOKEN_FILE,
          CallbackKeys.SECRET,
          CallbackKeys.SIGNING_SECRET,
          CallbackKeys.RECEIPTS);

  private GatewayKeys() {}

  public static List<Key> unnamed() {
    return Stream.of(List.of(GATEWAY), COMMON, CUSTOM).flatMap(List::stream).toList();
  }

  /** The setting with this bare name, which must exist. */
  public static Key byName(String name) {
    for (List<Key> keys : List.of(COMMON, CUSTOM)) {
      for (Key key : keys) {
        if (key.name().equals(name)) {
          return key;
        }
      }
    }
    throw new IllegalArgumentException(name + " is no setting of a gateway");
  }

  static List<Key> named() {
    return Stream.of(List.of(TYPE, PREFIXES), COMMON, CUSTOM).flatMap(List::stream).toList();
  }
}
