package org.textspool.app;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.textspool.inbound.Callback;
import org.textspool.inbound.CallbackStore;
import org.textspool.settings.Settings;
import org.textspool.settings.SettingsException;
import org.textspool.transport.Answer;
import org.textspool.transport.Call;
import org.textspool.transport.Callbacks;
import org.textspool.transport.ForgedCallException;
import org.textspool.transport.OversizedCallException;
import org.textspool.util.BadInputException;
import org.textspool.util.Disk;

/** Takes the gateways' calls: checks each, has what it says stored, and only then answers. */
public final class CallbackService {
  private static final Logger LOG = Logger.getLogger("textspool");
  private static final Duration BETWEEN_WARNINGS = Duration.ofMinutes(1);

  private final Function<String, Optional<Endpoint>> endpoints;
  private final Map<String, Instant> warned = new ConcurrentHashMap<>();

  /** What a gateway calls about. In lower case, the last step of the path. */
  public enum Route {
    RECEIPT,
    INCOMING
  }

  /** A call that changed nothing, or must be repeated. Anyone may read the message. */
  public static final class Refusal extends Exception {
    private static final long serialVersionUID = 1L;

    private final int status;

    Refusal(int status, String reason) {
      super(reason, null, false, false);
      this.status = status;
    }

    public int status() {
      return status;
    }
  }

  /** What reads and keeps the calls of one gateway. */
  public record Endpoint(Callbacks reader, Settings settings, CallbackStore store, Clock clock) {}

  /**
   * @param endpoints by a gateway's name
   */
  public CallbackService(Function<String, Optional<Endpoint>> endpoints) {
    this.endpoints = endpoints;
  }

  /**
   * @param url the one that reached this server, without its query
   * @param query as it was sent
   * @param headers the value for a name, or else an empty text
   */
  public Answer take(
      String gateway,
      Route route,
      String url,
      String query,
      UnaryOperator<String> headers,
      InputStream body)
      throws Refusal {
    // A stranger chooses the name, so only one that is set up gets into the log.
    String known = "";
    try {
      Endpoint endpoint =
          endpoints
              .apply(gateway)
              .orElseThrow(() -> new Refusal(404, "no gateway of that name has a callback-secret"));
      known = "for " + gateway + " ";
      String called =
          Callbacks.publicUrl(endpoint.settings(), gateway, route.name().toLowerCase(Locale.ROOT))
              .orElse(url);
      Instant now = endpoint.clock().instant();
      Callbacks reader = endpoint.reader();
      Call call = reader.admit(new Call.Head(called, query, headers, now), body);
      Callback callback =
          route == Route.RECEIPT
              ? Callback.ofReceipts(gateway, now, reader.receipts(call))
              : Callback.ofMessages(gateway, now, reader.incoming(call));
      endpoint.store().store(callback);
      return reader.answer();
    } catch (ForgedCallException e) {
      throw refuse(known, 403, e.getMessage(), "the token or the signature is wrong");
    } catch (OversizedCallException e) {
      throw refuse(known, 413, e.getMessage(), String.valueOf(e.getMessage()));
    } catch (BadInputException e) {
      throw refuse(known, 400, e.reason(), e.reason());
    } catch (IOException e) {
      throw unavailable(known, Disk.describe(e));
    } catch (UncheckedIOException e) {
      throw unavailable(known, Disk.describe(Objects.requireNonNull(e.getCause())));
    } catch (SettingsException e) {
      throw unavailable(known, e.getMessage());
    }
  }

  private Refusal unavailable(String known, @Nullable String cause) {
    return refuse(known, 503, cause, "the call cannot be stored now: repeat it");
  }

  /** Strangers can call as often as they like, so they must not be able to fill the log. */
  private Refusal refuse(String known, int status, @Nullable String cause, String told) {
    String kind = "A callback " + known + "got " + status;
    Instant now = Instant.now();
    Instant last = warned.get(kind);
    if (last == null || now.isAfter(last.plus(BETWEEN_WARNINGS))) {
      warned.put(kind, now);
      LOG.warning(kind + ": " + cause);
    }
    return new Refusal(status, told);
  }
}
