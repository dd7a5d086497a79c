package org.textspool.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.client.Client;
import jakarta.ws.rs.client.Invocation;
import jakarta.ws.rs.client.WebTarget;
import jakarta.ws.rs.core.Response;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.StringJoiner;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jboss.resteasy.client.jaxrs.internal.ClientInvocation;
import org.jboss.resteasy.client.jaxrs.internal.ResteasyClientBuilderImpl;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.message.Recipient;
import org.textspool.message.Segments;
import org.textspool.message.SendResult;
import org.textspool.util.Durations;
import org.textspool.util.Printable;

/** A dialect spoken over RESTEasy Client. */
public final class HttpTransport implements Transport {
  static final Outgoing SAMPLE =
      new Outgoing(
          "0", Message.of(new Recipient("+12025550100"), "Sample"), "Sample", Duration.ofHours(1));
  private static final int LONGEST_REASON = 300;

  private final Dialect dialect;
  private final HttpSettings http;
  private final Secrets secrets;
  private final @Nullable String sender;
  private final int maxSegments;
  private @Nullable Client client;
  private volatile @Nullable WebTarget target;

  /** Opens nothing yet, so a dry run costs no client. */
  public HttpTransport(Dialect dialect, HttpSettings http, Account account, int maxSegments) {
    this.dialect = dialect;
    this.http = http;
    this.secrets = new Secrets(account);
    this.sender = account.find("from").orElse(null);
    this.maxSegments = maxSegments;
  }

  @Override
  public Optional<String> refusal(Message message) {
    int parts = Segments.of(message.text()).count();
    if (parts > maxSegments) {
      String first = dialect.beforeRaisingMaxSegments();
      return Optional.of(
          "the text takes %d segments, and max-segments is %d: shorten it, or raise that%s"
              .formatted(parts, maxSegments, first.isEmpty() ? "" : " after setting " + first));
    }
    return dialect.refusal(outgoing(new Submission("", message, null)));
  }

  @Override
  public Optional<String> sender(Message message) {
    return Optional.ofNullable(message.from() == null ? sender : message.from());
  }

  @Override
  public void warmUp() {
    invocation(request(SAMPLE), new RequestContext());
  }

  @Override
  public SendResult send(Submission submission) {
    Outgoing message = outgoing(submission);
    RequestContext context = new RequestContext();
    HttpReply answer;
    try (Response response = invocation(request(message), context).invoke()) {
      answer = ((BufferedReply) response).toAnswer(Instant.now());
    } catch (ProcessingException | IllegalStateException e) {
      return clean(failure(e, context));
    }
    if (!context.hasLeft()) {
      String refusal = "the proxy refused the connection, " + answer.words();
      return clean(
          answer.status() >= 500
              ? new SendResult.Unreachable(refusal)
              : new SendResult.Fatal(refusal));
    }
    return clean(dialect.judge(answer, message));
  }

  @Override
  public String preview(Submission submission) {
    Request request = request(outgoing(submission));
    StringJoiner lines = new StringJoiner("\n").add(request.method() + " " + request.url());
    request.headers().forEach((name, value) -> lines.add(name + ": " + value));
    if (request.body() != null) {
      lines.add("").add(request.body());
    }
    return secrets.scrub(lines.toString());
  }

  @Override
  public synchronized void close() {
    if (client != null) {
      client.close();
    }
  }

  private Outgoing outgoing(Submission submission) {
    Message message = submission.message();
    return new Outgoing(
        submission.id(), message, sender(message).orElse(null), submission.validity());
  }

  private Request request(Outgoing message) {
    Request request = dialect.request(message);
    Urls.Login login = Urls.login(request.url()).orElse(null);
    return login == null
        ? request
        : new Request(
                request.method(),
                Urls.withoutLogin(request.url()),
                request.headers(),
                request.body())
            .withBasic(login.user(), login.password());
  }

  private Invocation invocation(Request request, RequestContext context) {
    WebTarget known = target;
    Invocation.Builder builder = (known == null ? connect(request.url()) : known).request();
    String body = request.body();
    ClientInvocation invocation = (ClientInvocation) builder.build(request.method());
    if (body != null) {
      invocation.setEntityObject(body.getBytes(UTF_8));
    }
    request.headers().forEach(invocation.getHeaders()::header);
    // Set past RESTEasy's URI builder, which would read the URL as a template and escape it anew.
    invocation.setUri(URI.create(request.url()));
    return invocation.property(BoundedEngine.EXCHANGE, context);
  }

  private synchronized WebTarget connect(String url) {
    if (target == null) {
      BoundedEngine engine = new BoundedEngine(http, url.regionMatches(true, 0, "https", 0, 5));
      // Not ClientBuilder.newBuilder(): Open Liberty's builder swaps in an engine that retries.
      client = new ResteasyClientBuilderImpl().httpEngine(engine).build();
      target = client.target("http://gateway.invalid/");
    }
    return target;
  }

  private SendResult failure(RuntimeException failure, RequestContext context) {
    Throwable cause = failure;
    boolean untrusted = false;
    while (cause.getCause() != null) {
      cause = cause.getCause();
      untrusted |=
          cause instanceof CertificateException || cause instanceof SSLPeerUnverifiedException;
    }
    String words = requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    String late = "within " + Durations.format(http.timeout());
    if (context.hasLeft()) {
      return new SendResult.InDoubt(
          context.hasTimedOut()
              ? "no reply " + late
              : "the connection broke after the request had left",
          true);
    }
    if (untrusted) {
      return new SendResult.Fatal(
          "its certificate is not trusted; for a private CA set ca-file (" + words + ")");
    }
    String why = cause instanceof UnknownHostException ? "unknown host " + words : words;
    return new SendResult.Unreachable(
        context.hasTimedOut() ? "no connection " + late : "cannot connect: " + why);
  }

  private SendResult clean(SendResult reply) {
    return reply.reworded(
        text -> Printable.line(secrets.scrub(text).replaceAll("\\s+", " "), LONGEST_REASON));
  }
}
