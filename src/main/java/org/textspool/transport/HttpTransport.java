package org.textspool.transport;

import static java.util.Objects.requireNonNullElse;

import jakarta.ws.rs.ProcessingException;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.apache.http.HttpHost;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.message.MessageIds;
import org.textspool.message.Receipt;
import org.textspool.message.Segments;
import org.textspool.message.SendResult;
import org.textspool.util.BadInputException;

/** A dialect spoken over RESTEasy Client. */
final class HttpTransport implements Transport {
  private static final int LONGEST_KEPT_REPLY = 100;

  private final Dialect dialect;
  private final HttpSettings http;
  private final Secrets secrets;
  private final Wording wording;
  private final @Nullable Callbacks callbacks;
  private final TwoWay twoWay;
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
    wording = new Wording(secrets);
    callbacks =
        account
            .find("callback-secret")
            .map(secret -> new Callbacks(dialect.callbacks(), secret, wording))
            .orElse(null);
    boolean asks = account.receiptUrl().isPresent() && dialect.callbacks().givesReceipts();
    twoWay =
        dialect instanceof LookUpDialect asked && asked.canLookUp()
            ? new TwoWay(asks, true, asked.looksUpByOurId(), asked.lookUpsAtOnce())
            : new TwoWay(asks, false, false, 1);
  }

  @Override
  public Optional<Callbacks> callbacks() {
    return Optional.ofNullable(callbacks);
  }

  @Override
  public TwoWay twoWay() {
    return twoWay;
  }

  @Override
  public List<Receipt> lookUp(List<MessageIds> messages) throws IOException {
    List<MessageIds> known =
        messages.stream()
            .filter(one -> twoWay.looksUpByOurId() || one.gatewayId() != null)
            .toList();
    if (known.isEmpty() || !(dialect instanceof LookUpDialect asked && asked.canLookUp())) {
      return List.of();
    }
    List<Receipt> found = new ArrayList<>();
    for (int at = 0; at < known.size(); at += asked.lookUpsAtOnce()) {
      found.addAll(
          lookUp(asked, known.subList(at, Math.min(known.size(), at + asked.lookUpsAtOnce()))));
    }
    return found;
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
  public Optional<String> unreachable() {
    HttpHost host = Urls.host(requireNonNullElse(http.proxy(), request(Outgoing.SAMPLE).url()));
    boolean secure = host.getSchemeName().equals("https");
    int millis = (int) Math.min(http.connectTimeout().toMillis(), Integer.MAX_VALUE);
    try (Socket socket = Urls.connect(host.toURI(), millis)) {
      if (secure) {
        new TlsSockets(http.tls())
            .createLayeredSocket(socket, host.getHostName(), socket.getPort(), new RequestContext())
            .close();
      }
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(
          wording.reason(
              NetworkFailures.resultOf(new ProcessingException(e), new RequestContext(), http)
                  .reason()));
    }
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
      return NetworkFailures.resultOf(e, context, http).reworded(wording::reason);
    }
    if (!context.hasLeft()) {
      String refusal =
          "the proxy refused the connection, "
              + wording.withoutEcho(reply.describe(), message.text(), Wording.LONGEST_REASON);
      return reply.status() >= 500
          ? new SendResult.Unreachable(refusal)
          : new SendResult.Fatal(refusal);
    }
    SendResult result = dialect.resultOf(reply, message);
    if (result instanceof SendResult.InDoubt doubt && doubt.needsRule()) {
      return doubt.reworded(
          words ->
              "the reply is a web page or an error, so check the url, or set when-accepted (and"
                  + " when-rejected) to say what replies mean: "
                  + wording.withoutEcho(words, message.text(), LONGEST_KEPT_REPLY));
    }
    return result instanceof SendResult.Accepted accepted
        ? clean(accepted, reply, message.text())
        : result.reworded(
            words -> wording.withoutEcho(words, message.text(), Wording.LONGEST_REASON));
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

  private List<Receipt> lookUp(LookUpDialect asked, List<MessageIds> messages) throws IOException {
    Request request = withLogin(asked.lookUp(messages));
    RequestContext context = new RequestContext();
    try {
      GatewayClient opened = client == null ? open(request) : client;
      if (opened == null) {
        throw new IOException("the gateway's connections have been closed");
      }
      HttpReply reply = opened.send(request, context);
      if (reply.status() == 404 && context.hasLeft()) {
        return List.of();
      }
      if (!reply.isSuccess()) {
        throw new IOException(wording.reason(reply.describe()));
      }
      return asked.found(reply.json(), messages).stream().map(wording::receipt).toList();
    } catch (ProcessingException | IllegalStateException e) {
      // Without its cause, whose message may quote the request.
      throw new IOException(wording.reason(NetworkFailures.resultOf(e, context, http).reason()));
    } catch (BadInputException e) {
      throw new IOException("the reply to a look-up is not in the gateway's usual form", e);
    }
  }

  private Outgoing outgoing(Submission submission) {
    Message message = submission.message();
    return new Outgoing(
        submission.id(), message, sender(message).orElse(null), submission.validity());
  }

  private Request request(Outgoing message) {
    return withLogin(dialect.request(message));
  }

  private Request withLogin(Request request) {
    return urlLogin == null ? request : request.withLoginAsHeader(urlLogin);
  }

  private SendResult clean(SendResult.Accepted accepted, HttpReply reply, String text) {
    String id = accepted.gatewayId();
    if (id != null) {
      return new SendResult.Accepted(wording.id(id), accepted.notice());
    }
    return new SendResult.Accepted(
        null,
        accepted.notice(),
        reply.body().isEmpty()
            ? null
            : wording.withoutEcho(reply.body(), text, LONGEST_KEPT_REPLY));
  }
}
