package org.textspool.transport;

import static java.util.Objects.requireNonNull;

import jakarta.json.JsonException;
import jakarta.json.JsonReader;
import java.io.StringReader;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.message.SendResult;
import org.textspool.util.JsonText;

/** A gateway described by settings alone. With only a URL, it is one of the two plain forms. */
public final class CustomDialect implements Dialect {
  private static final Pattern HEADER = Pattern.compile("([\\w-]+)\\s*:\\s*([ -~]*)");
  private static final Pattern HEADER_VALUE = Pattern.compile("[ -~]*");
  private static final Pattern STEP_IN_PATH = Pattern.compile("[^?]*/\\.\\.?([/?]|$)");

  private final Template url;
  private final @Nullable Template body;
  private final @Nullable String bodyType;
  private final String method;
  private final Map<String, Template> headers = new LinkedHashMap<>();
  private final @Nullable String authorization;
  private final CustomReplies replies;
  private final CustomCallbacks callbacks;

  /** Not a map, for which Yasson would build its serializers anew for each message. */
  public record PlainBody(@Nullable String from, String id, String text, String to) {}

  public CustomDialect(Account account) {
    url = new Template("url", account.require("url"), Form::escape, account);
    String text = account.find("body").orElse("");
    boolean json = text.matches("(?s)(\\[|\\{\\s*\").*");

    body =
        text.isEmpty()
            ? null
            : new Template("body", text, json ? JsonSupport::escape : Form::escape, account);
    boolean hasTo = carries("to") || carries("to-digits");
    if (hasTo != carries("text") || (body != null && !hasTo)) {
      throw account.wrong(body == null ? "url" : "body", "it needs both {to} and {text}");
    }
    if (body == null) {
      bodyType = hasTo ? null : Request.JSON;
    } else {
      bodyType = json ? Request.JSON : Request.FORM;
    }
    method = method(account, hasTo && body == null);
    if (json) {
      checkJson(requireNonNull(body), account);
    }
    account.find("headers").orElse("").lines().forEach(line -> addHeader(line.strip(), account));
    authorization = authorization(account);
    replies = new CustomReplies(account);
    callbacks = new CustomCallbacks(account);
    if (carries(Template.RECEIPT_URL) && !callbacks.givesReceipts()) {
      account.require("when-delivered");
    }
  }

  @Override
  public CallbackDialect callbacks() {
    return callbacks;
  }

  @Override
  public Request request(Outgoing message) {
    Map<String, String> filled = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    String content = null;
    if (bodyType != null) {
      filled.put("Content-Type", bodyType);
      content = body == null ? plainBody(message) : body.fill(message);
    }
    if (authorization != null) {
      filled.put("Authorization", authorization);
    }
    filled.put("Idempotency-Key", '"' + message.id() + '"');
    headers.forEach((name, value) -> filled.put(name, value.fill(message)));
    return new Request(method, url.fill(message), filled, content);
  }

  @Override
  public Optional<String> refusal(Outgoing message) {
    Optional<String> missing =
        url.missingField(message)
            .or(() -> body == null ? Optional.empty() : body.missingField(message));
    if (missing.isPresent()) {
      return missing;
    }
    for (Map.Entry<String, Template> header : headers.entrySet()) {
      missing = header.getValue().missingField(message);
      if (missing.isPresent()) {
        return missing;
      }
      if (header.getValue().takesProducersValues()
          && !HEADER_VALUE.matcher(header.getValue().fill(message)).matches()) {
        return Optional.of(
            "the header "
                + header.getKey()
                + " can carry only ASCII on one line: correct the ref or field in it");
      }
    }
    return url.takesProducersValues() && STEP_IN_PATH.matcher(url.fill(message)).lookingAt()
        ? Optional.of("a ref or field of only dots would change the url's path: correct it")
        : Optional.empty();
  }

  @Override
  public SendResult resultOf(HttpReply reply, Outgoing message) {
    return replies.resultOf(reply, message.text());
  }

  private static String plainBody(Outgoing message) {
    return JsonText.of(new PlainBody(message.from(), message.id(), message.text(), message.to()));
  }

  private static String method(Account account, boolean allInUrl) {
    String method =
        account.find("method").orElse(allInUrl ? "GET" : "POST").toUpperCase(Locale.ROOT);
    if (!method.matches(allInUrl ? "GET|POST|PUT" : "POST|PUT")) {
      throw account.wrong("method", "give POST or PUT, or GET if the url holds the whole message");
    }
    return method;
  }

  private boolean carries(String field) {
    return url.uses(field) || (body != null && body.uses(field));
  }

  private void addHeader(String line, Account account) {
    Matcher header = HEADER.matcher(line);
    if (!header.matches() || header.group(1).matches("(?i)content-length|transfer-encoding")) {
      throw account.wrong("headers", "write each as Name: value in ASCII, with \\n between them");
    }
    Template value = new Template("headers", header.group(2), UnaryOperator.identity(), account);
    if (value.uses("text") || value.uses("from")) {
      throw account.wrong("headers", "a header cannot carry every {text} or {from}; use the body");
    }
    headers.put(header.group(1), value);
  }

  /** Credentials that no placeholder places go into the Authorization header. */
  private @Nullable String authorization(Account account) {
    boolean placed =
        Stream.of("password", "token")
            .anyMatch(
                name -> carries(name) || headers.values().stream().anyMatch(h -> h.uses(name)));
    String usual = "none";
    if (!placed && account.find("token").isPresent()) {
      usual = "bearer";
    } else if (!placed && account.find("password").isPresent()) {
      usual = "basic";
    }
    return switch (account.find("auth").orElse(usual).toLowerCase(Locale.ROOT)) {
      case "none" -> null;
      case "bearer" -> "Bearer " + account.require("token");
      case "basic" -> Request.basic(account.require("username"), account.require("password"));
      default -> throw account.wrong("auth", "choose one of basic, bearer, none");
    };
  }

  private static void checkJson(Template body, Account account) {
    try (JsonReader reader =
        JsonSupport.READERS.createReader(new StringReader(body.fill(Outgoing.SAMPLE)))) {
      reader.read();
    } catch (JsonException e) {
      throw account.wrong(
          "body", "it is not JSON; put texts in quotes, as in {\"text\":\"{text}\"}");
    }
  }
}
