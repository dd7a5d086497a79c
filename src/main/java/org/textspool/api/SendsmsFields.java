package org.textspool.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.jspecify.annotations.Nullable;
import org.textspool.hooks.DlrUrl;
import org.textspool.util.BadInputException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * The fields of Kannel's sendsms, from a query, from headers or from XML, by their names in a
 * query.
 *
 * @param fields each character of a value stands for one byte, since a field names the text's
 *     charset
 */
record SendsmsFields(Map<String, String> fields) {
  private static final Pattern NUMBER = Pattern.compile("( *)([^ ]+)");
  private static final Pattern INTEGER = Pattern.compile(" *(-?[0-9]{1,9})");
  private static final Pattern CHARSET = Pattern.compile("(?i)charset=\"?([^\"; ]+)");
  private static final Pattern STRAY = Pattern.compile("%(?!\\p{XDigit}{2})|[^\\w%&=+.~-]");
  private static final List<String> NAMES =
      List.of(
          ("username password user pass from to udh smsc coding mclass priority validity deferred"
                  + " account binfo dlr-mask dlr-url")
              .split(" "));

  /**
   * Kannel takes any character in a query as it is, and so a percent sign that begins no escape.
   */
  static String escaped(String query) {
    return STRAY.matcher(query).replaceAll(stray -> escapeOf(stray.group()));
  }

  /** Of a repeated field the first counts, as in Kannel. */
  static SendsmsFields ofQuery(@Nullable String query) {
    Map<String, String> fields = new HashMap<>();
    for (String pair : escaped(Objects.requireNonNullElse(query, "")).split("&", 0)) {
      String[] parts = pair.split("=", 2);
      if (parts.length == 2 && !parts[1].isEmpty()) {
        fields.putIfAbsent(
            parts[0].replaceFirst("^dlr(?=url|mask)", "dlr-"),
            URLDecoder.decode(parts[1], ISO_8859_1));
      }
    }
    return new SendsmsFields(fields);
  }

  static SendsmsFields ofPost(HttpServletRequest request, byte[] body) throws BadInputException {
    String header =
        Objects.requireNonNullElse(request.getHeader("Content-Type"), "application/octet-stream");
    String type = header.replaceFirst(";.*", "").strip().toLowerCase(Locale.ROOT);
    if (type.equals("text/xml")) {
      return ofXml(body);
    }
    if (!type.matches("text/plain|application/octet-stream")) {
      throw new BadInputException("Invalid content-type");
    }
    Map<String, String> fields = new HashMap<>();
    for (String name : NAMES) {
      Optional.ofNullable(request.getHeader("X-Kannel-" + name))
          .filter(value -> !value.isEmpty())
          .ifPresent(value -> fields.put(name, value));
    }
    fields.computeIfPresent("to", (name, to) -> to.strip().replaceAll("\\s+", " "));
    fields.put("text", new String(body, ISO_8859_1));
    Matcher charset = CHARSET.matcher(header);
    if (charset.find()) {
      fields.put("charset", charset.group(1));
    } else if (type.equals("text/plain")) {
      // Kannel assumes Latin-1, which is next to never valid as UTF-8.
      fields.put(
          "charset",
          Arrays.equals(new String(body, UTF_8).getBytes(UTF_8), body) ? "UTF-8" : "ISO-8859-1");
    }
    if (!type.equals("text/plain")) {
      fields.putIfAbsent("coding", "1");
    }
    return new SendsmsFields(fields);
  }

  private static SendsmsFields ofXml(byte[] body) throws BadInputException {
    Element message;
    try {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      factory.setAttribute("jdk.xml.maxElementDepth", "20");
      DocumentBuilder builder = factory.newDocumentBuilder();
      // The usual handler prints each error.
      builder.setErrorHandler(new DefaultHandler());
      message = builder.parse(new ByteArrayInputStream(body)).getDocumentElement();
    } catch (ParserConfigurationException | SAXException | IOException e) {
      throw new BadInputException("XML misformed");
    }
    Map<String, String> tags =
        new HashMap<>(
            Map.of("from", "oa", "to", "da", "text", "ud", "validity", "vp", "deferred", "timing"));
    NAMES.forEach(name -> tags.putIfAbsent(name, name));
    Map<String, String> fields = new HashMap<>();
    tags.forEach(
        (name, tag) -> {
          NodeList found = message.getElementsByTagName(tag);
          String value =
              IntStream.range(0, found.getLength())
                  .mapToObj(i -> found.item(i).getTextContent().strip())
                  .collect(Collectors.joining(" "));
          if (!value.isEmpty()) {
            fields.put(name, new String(value.getBytes(UTF_8), ISO_8859_1));
          }
        });
    fields.computeIfPresent("text", (name, text) -> URLDecoder.decode(escaped(text), ISO_8859_1));
    fields.put("charset", "UTF-8");
    return new SendsmsFields(fields);
  }

  String user() {
    return field(fields.containsKey("username") ? "username" : "user");
  }

  String password() {
    return field(fields.containsKey("password") ? "password" : "pass");
  }

  /** One space parts two numbers, and any other space before a number was a plus. */
  List<String> recipients() throws BadInputException {
    List<String> to =
        NUMBER
            .matcher(field("to"))
            .results()
            .map(
                found ->
                    found.group(1).length() > (found.start() == 0 ? 0 : 1)
                            && Character.isDigit(found.group(2).charAt(0))
                        ? "+" + found.group(2)
                        : found.group(2))
            .toList();
    if (to.isEmpty()) {
      throw new BadInputException("Missing receiver number");
    }
    return to;
  }

  /** The message's members, by the names of enqueue's options. */
  Map<String, String> members(Instant now) throws BadInputException {
    if (!Set.of(-1, 0, 2).contains(number("coding")) || fields.containsKey("udh")) {
      throw new BadInputException("Coding field misformed");
    }
    Map<String, String> members = new HashMap<>();
    members.put("text", text());
    members.put("from", sender());
    members.put("flash", String.valueOf(number("mclass") == 0));
    members.put("priority", number("priority") >= 2 ? "high" : "");
    minutes("deferred").ifPresent(wait -> members.put("send-at", now.plus(wait).toString()));
    minutes("validity").ifPresent(life -> members.put("expires-in", life.toMinutes() + "m"));
    return members;
  }

  /** Empty unless it has both a URL and a mask, without which Kannel makes no call. */
  Optional<DlrUrl> dlrUrl() throws BadInputException {
    if (number("dlr-mask") <= 0 || !fields.containsKey("dlr-url")) {
      return Optional.empty();
    }
    Map<Character, String> known =
        new HashMap<>(Map.of('n', user(), 'o', field("account"), 'B', field("binfo")));
    if (fields.containsKey("smsc")) {
      known.put('i', field("smsc"));
    }
    if (fields.containsKey("from")) {
      known.put('P', sender());
    }
    return Optional.of(DlrUrl.of(field("dlr-url"), number("dlr-mask"), known));
  }

  private String sender() {
    return field("from").replaceFirst("^ (?=[0-9])", "+");
  }

  private String text() throws BadInputException {
    // The names are iconv's, which reads these two in the order of a PC unless there is a mark.
    String name =
        field("charset")
            .toUpperCase(Locale.ROOT)
            .replaceFirst("^(UCS-?2|UTF-?16)$", "x-UTF-16LE-BOM")
            .replaceFirst("^(UCS-?2|UTF16)(?=[BL]E$)", "UTF-16");
    try {
      Charset usual = number("coding") == 2 ? UTF_16BE : UTF_8;
      return (name.isEmpty() ? usual : Charset.forName(name))
          .newDecoder()
          .decode(ByteBuffer.wrap(fields.getOrDefault("text", "").getBytes(ISO_8859_1)))
          .toString();
    } catch (CharacterCodingException | IllegalArgumentException e) {
      throw new BadInputException("Charset or body misformed");
    }
  }

  private Optional<Duration> minutes(String name) throws BadInputException {
    int value = number(name);
    if (value < -1 || value > 9_999_999) {
      throw new BadInputException("Field " + name + " misformed");
    }
    return value <= 0 ? Optional.empty() : Optional.of(Duration.ofMinutes(value));
  }

  /** As in Kannel, the number with which a field begins, or else -1 for none. */
  private int number(String name) {
    Matcher number = INTEGER.matcher(field(name));
    return number.lookingAt() ? Integer.parseInt(number.group(1)) : -1;
  }

  private String field(String name) {
    return new String(fields.getOrDefault(name, "").getBytes(ISO_8859_1), UTF_8);
  }

  /** A server gives a character for each byte, unless it has read them as UTF-8. */
  private static String escapeOf(String character) {
    byte[] bytes = character.getBytes(character.charAt(0) <= 0xFF ? ISO_8859_1 : UTF_8);
    return HexFormat.of().withPrefix("%").formatHex(bytes);
  }
}
