package org.textspool.transport;

import jakarta.ws.rs.ProcessingException;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.message.Segments;
import org.textspool.message.SendResult;
import org.textspool.util.Printable;

/** A dialect spoken over RESTEasy Client. */
final class HttpTransport implements Transport {
  private static final int LONGEST_REASON = 300;
  private static final int LONGEST_KEPT_REPLY = 100;
  private static final Pattern BLANKS = Pattern.compile("\\s+");

  private final Dialect dialect;
  private final HttpSettings http;
  private final Secrets secrets;
  private final @Nullable String sender;
  private final Urls.@Nullable Login urlLogin;
  private final int maxSegments;
  private volatile @Nullable GatewayClient client;
  private boolean closed;

  /** Opens nothing yet, so a dry run costs no client. */
  HttpTransport(Dialect dialect, HttpSettings http, Account account, int maxSegments) {
    this.dialect = dialect;
    this.http = http;
    this.secrets = new Secrets(account);
    this.sender = account.find("from").orElse(null);
    this.urlLogin = account.find("url").flatMap(Urls::login).orElse(null);
    this.maxSegments = maxSegments;
  }

  @Override
  public Optional<String> refusal(Message message) {
    Outgoing outgoing = outgoing(new Submission("", message, null));
    if (outgoing.hasMoreSegmentsThan(maxSegments)) {
      String first = dialect.beforeRaisingMaxSegments();
      return Optional.of(
          "the text takes %d segments, and max-segments is %d: shorten it, or raise that%s"
              .formatted(
                  Segments.of(message.text()).count(),
                  maxSegments,
                  first.isEmpty() ? "" : " after setting " + first));
    }
    return dialect.refusal(outgoing);
  }

  @Override
  public Optional<String> sender(Message message) {
    return Optional.ofNullable(message.from() == null ? sender : message.from());
  }

  @Override
  public void warmUp() {
    open(request(Outgoing.SAMPLE));
  }

  @Override
  public SendResult send(Submission submission) {
    Outgoing message = outgoing(submission);
    Request request = request(message);
    RequestContext context = new RequestContext();
    HttpReply reply;
    try {
      GatewayClient opened = client == null ? open(request) : client;
      if (opened == null) {
        return new SendResult.Unreachable("the gateway's connections have been closed");
      }
      reply = opened.send(request, context);
    } catch (ProcessingException | IllegalStateException e) {
      return NetworkFailures.resultOf(e, context, http).reworded(this::clean);
    }
    if (!context.hasLeft()) {
      String refusal = clean("the proxy refused the connection, " + reply.describe());
      return reply.status() >= 500
          ? new SendResult.Unreachable(refusal)
          : new SendResult.Fatal(refusal);
    }
    SendResult result = dialect.resultOf(reply, message);
    return result instanceof SendResult.Accepted accepted
        ? clean(accepted, reply)
        : result.reworded(this::clean);
  }

  @Override
  public String preview(Submission submission) {
    Request request = request(outgoing(submission));
    StringJoiner lines = new StringJoiner("\n").add(request.method() + " " + request.url());
    new TreeMap<>(request.headers()).forEach((name, value) -> lines.add(name + ": " + value));
    if (request.body() != null) {
      lines.add("").add(request.body());
    }
    return secrets.scrub(lines.toString());
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (client != null) {
      client.close();
      client = null;
    }
  }

  /** Null once closed, which can come before a warm-up in the background has begun. */
  private synchronized @Nullable GatewayClient open(Request request) {
    if (client == null && !closed) {
      client = new GatewayClient(http, request.url());
    }
    return client;
  }

  private Outgoing outgoing(Submission submission) {
    Message message = submission.message();
    return new Outgoing(
        submission.id(), message, sender(message).orElse(null), submission.validity());
  }

  private Request request(Outgoing message) {
    Request request = dialect.request(message);
    return urlLogin == null ? request : request.withLoginAsHeader(urlLogin);
  }

  private SendResult clean(SendResult.Accepted accepted, HttpReply reply) {
    String id = accepted.gatewayId();
    if (id != null) {
      return new SendResult.Accepted(
          Printable.line(secrets.scrubId(id), LONGEST_REASON), accepted.notice());
    }
    return new SendResult.Accepted(
        null,
        accepted.notice(),
        reply.body().isEmpty() ? null : clean(reply.body(), LONGEST_KEPT_REPLY));
  }

  private String clean(String reason) {
    return clean(reason, LONGEST_REASON);
  }

  /** Masks first, since a secret that has been cut in two is no longer found. */
  private String clean(String text, int limit) {
    return Printable.line(BLANKS.matcher(secrets.scrub(text)).replaceAll(" "), limit);
  }
}
