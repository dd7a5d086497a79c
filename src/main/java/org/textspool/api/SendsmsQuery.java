package org.textspool.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.util.BadInputException;

/** The query of Kannel's sendsms. Its text is bytes, in a charset that another field names. */
final class SendsmsQuery {
  private static final Pattern NUMBER = Pattern.compile("( *)([^ ]+)");

  /** Each character of a value stands for one byte. */
  private final Map<String, String> fields = new HashMap<>();

  /** Of a repeated field the first counts, as in Kannel. */
  SendsmsQuery(@Nullable String raw) {
    for (String pair : Objects.requireNonNullElse(raw, "").split("&", 0)) {
      String[] parts = pair.split("=", 2);
      if (parts.length == 2 && !parts[1].isEmpty()) {
        fields.putIfAbsent(parts[0], URLDecoder.decode(parts[1], ISO_8859_1));
      }
    }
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
    if (!field("coding").matches("[02]?") || fields.containsKey("udh")) {
      throw new BadInputException("Coding field misformed");
    }
    Map<String, String> members = new HashMap<>();
    members.put("text", text());
    members.put("from", field("from").replaceFirst("^ (?=[0-9])", "+"));
    members.put("flash", String.valueOf(field("mclass").equals("0")));
    members.put("priority", field("priority").matches("[23]") ? "high" : "");
    minutes("deferred").ifPresent(wait -> members.put("send-at", now.plus(wait).toString()));
    minutes("validity").ifPresent(life -> members.put("expires-in", life.toMinutes() + "m"));
    return members;
  }

  private String text() throws BadInputException {
    try {
      Charset usual = field("coding").equals("2") ? UTF_16BE : UTF_8;
      Charset charset = fields.containsKey("charset") ? Charset.forName(field("charset")) : usual;
      return charset
          .newDecoder()
          .decode(ByteBuffer.wrap(fields.getOrDefault("text", "").getBytes(ISO_8859_1)))
          .toString();
    } catch (CharacterCodingException | IllegalArgumentException e) {
      throw new BadInputException("Charset or body misformed");
    }
  }

  /** Kannel's own word for none is -1. */
  private Optional<Duration> minutes(String name) throws BadInputException {
    String value = field(name);
    if (!value.matches("-1|[0-9]{0,7}")) {
      throw new BadInputException("Field " + name + " misformed");
    }
    return value.matches("-1|0*")
        ? Optional.empty()
        : Optional.of(Duration.ofMinutes(Long.parseLong(value)));
  }

  private String field(String name) {
    return new String(fields.getOrDefault(name, "").getBytes(ISO_8859_1), UTF_8);
  }
}
