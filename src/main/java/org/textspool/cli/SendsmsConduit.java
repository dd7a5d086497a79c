package org.textspool.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.undertow.server.HttpServerExchange;
import io.undertow.server.protocol.http.HttpServerConnection;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.xnio.StreamConnection;
import org.xnio.conduits.AbstractStreamSourceConduit;
import org.xnio.conduits.StreamSourceConduit;

/**
 * Gets a query of sendsms past Undertow's parser, by escaping it once more on the way. Kannel takes
 * any character there, and no option makes Undertow take a percent sign that begins no escape.
 */
final class SendsmsConduit extends AbstractStreamSourceConduit<StreamSourceConduit> {
  private static final String START = "GET /cgi-bin/sendsms?";
  private static final HexFormat ESCAPE = HexFormat.of().withPrefix("%");
  private static final int PAST_THE_QUERY = -1;

  /** How much of {@link #START} the present request has begun with. */
  private volatile int matched;

  private volatile boolean escaped;

  private SendsmsConduit(StreamSourceConduit next) {
    super(next);
  }

  static void addTo(StreamConnection connection) {
    connection
        .getSourceChannel()
        .setConduit(new SendsmsConduit(connection.getSourceChannel().getConduit()));
  }

  /** Gives a request its query back as it was sent. */
  static void restore(HttpServerExchange exchange) {
    if (exchange.getConnection() instanceof HttpServerConnection connection
        && connection.getOriginalSourceConduit() instanceof SendsmsConduit conduit) {
      if (conduit.escaped) {
        exchange.setQueryString(URLDecoder.decode(exchange.getQueryString(), ISO_8859_1));
      }
      conduit.escaped = false;
      conduit.matched = PAST_THE_QUERY;
      exchange.addExchangeCompleteListener(
          (ended, following) -> {
            conduit.matched = 0;
            following.proceed();
          });
    }
  }

  @Override
  public int read(ByteBuffer target) throws IOException {
    if (matched == PAST_THE_QUERY) {
      return next.read(target);
    }
    // Each byte may become three.
    ByteBuffer raw = ByteBuffer.allocate(target.remaining() / 3);
    int count = next.read(raw);
    int start = target.position();
    for (int i = 0; i < count; i++) {
      pass(raw.get(i), target);
    }
    return count < 0 ? count : target.position() - start;
  }

  private void pass(byte read, ByteBuffer target) {
    int at = matched;
    if (at == START.length() && Byte.toUnsignedInt(read) > ' ') {
      escaped = true;
      boolean plain = read > 0 && (Character.isLetterOrDigit(read) || read == '&' || read == '=');
      target.put(
          plain ? new byte[] {read} : ESCAPE.formatHex(new byte[] {read}).getBytes(ISO_8859_1));
    } else {
      matched =
          at != PAST_THE_QUERY && at < START.length() && read == START.charAt(at)
              ? at + 1
              : PAST_THE_QUERY;
      target.put(read);
    }
  }
}
