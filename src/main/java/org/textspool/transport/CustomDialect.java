package org.textspool.transport;

import static java.util.Objects.requireNonNull;

import jakarta.json.Json;
import jakarta.json.JsonException;
import jakarta.json.JsonReader;
import java.io.StringReader;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.message.SendResult;

/** A gateway described by settings alone. With only a URL, it is one of the two plain forms. */
public final class CustomDialect implements Dialect {
  private static final Pattern HEADER = Pattern.compile("([\\w-]+)\\s*:\\s*([ -~]*)");

  private final Template url;
  private final @Nullable Template body;
  private final String bodyType;
  private final String method;
  private final Map<String, Template> headers = new LinkedHashMap<>();
  private final UnaryOperator<Request> signIn;
  private final CustomReplies replies;

  /** The body of the plain POST. */
  public record Plain(String id, String to, @Nullable String from, String text) {}

  public CustomDialect(Account account) {
    url = new Template("url", account.require("url"), Form::escape, account);
    String text = account.find("body").orElse("");
    boolean json = text.matches("(?s)(\\[|\\{\\s*\").*");
    bodyType = json ? Request.JSON : Request.FORM;
    body =
        text.isEmpty()
            ? null
            : new Template("body", text, json ? Template::jsonEscape : Form::escape, account);
    boolean hasTo = carries("to") || carries("to-digits");
    if (hasTo != carries("text") || (body != null && !hasTo)) {
      throw account.wrong(body == null ? "url" : "body", "it needs both {to} and {text}");
    }
    method =
        account
            .find("method")
            .orElse(hasTo && body == null ? "GET" : "POST")
            .toUpperCase(Locale.ROOT);
    if (!method.matches(hasTo && body == null ? "GET|POST|PUT" : "POST|PUT")) {
      throw account.wrong("method", "give POST or PUT, or GET if the url holds the whole message");
    }
    if (json) {
      checkJson(requireNonNull(body), account);
    }
    account.find("headers").orElse("").lines().forEach(line -> addHeader(line.strip(), account));
    signIn = signIn(account);
    replies = new CustomReplies(account);
  }

  @Override
  public Request request(Outgoing message) {
    String target = url.fill(message);
    Request request = Request.get(target);
    if (body != null) {
      request = new Request(method, target, Map.of("Content-Type", bodyType), body.fill(message));
    } else if (!carries("text")) {
      request =
          Request.postJson(
              target, new Plain(message.id(), message.to(), message.from(), message.text()));
    }
    request =
        signIn
            .apply(new Request(method, target, request.headers(), request.body()))
            .with("Idempotency-Key", '"' + message.id() + '"');
    for (Map.Entry<String, Template> header : headers.entrySet()) {
      request = request.with(header.getKey(), header.getValue().fill(message));
    }
    return request;
  }

  @Override
  public SendResult judge(HttpReply answer, Outgoing message) {
    return replies.judge(answer);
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
  private UnaryOperator<Request> signIn(Account account) {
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
      case "none" -> UnaryOperator.identity();
      case "bearer" -> {
        String token = account.require("token");
        yield request -> request.with("Authorization", "Bearer " + token);
      }
      case "basic" -> {
        String username = account.require("username");
        String password = account.require("password");
        yield request -> request.withBasic(username, password);
      }
      default -> throw account.wrong("auth", "choose one of basic, bearer, none");
    };
  }

  private static void checkJson(Template body, Account account) {
    try (JsonReader reader = Json.createReader(new StringReader(body.fill(HttpTransport.SAMPLE)))) {
      reader.read();
    } catch (JsonException e) {
      throw account.wrong(
          "body", "it is not JSON; put texts in quotes, as in {\"text\":\"{text}\"}");
    }
  }
}
