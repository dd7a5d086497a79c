package org.textspool.app;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.textspool.settings.CallbackKeys;
import org.textspool.settings.Settings;
import org.textspool.settings.SettingsException;
import org.textspool.transport.Answer;
import org.textspool.transport.Call;
import org.textspool.transport.Callbacks;
import org.textspool.transport.ForgedCallException;
import org.textspool.transport.OversizedCallException;
import org.textspool.transport.Transport;
import org.textspool.util.BadInputException;
import org.textspool.util.Disk;

/** Takes the gateways' calls: checks each, has what it says stored, and only then answers. */
public final class CallbackService {
  private static final Logger LOG = Logger.getLogger("textspool");
  private static final Duration BETWEEN_WARNINGS = Duration.ofMinutes(1);

  private final Supplier<Wiring> settings;
  private final ReceiptSink receipts;
  private final IncomingSink incoming;
  private final Map<String, Reader> readers = new ConcurrentHashMap<>();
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

  /** A transport that never sends, and so has nothing to close. It lasts while the settings do. */
  private record Reader(Settings settings, Transport transport) {}

  public CallbackService(Supplier<Wiring> settings, ReceiptSink receipts, IncomingSink incoming) {
    this.settings = settings;
    this.receipts = receipts;
    this.incoming = incoming;
  }

  /** Over the queue's own stores. */
  public static CallbackService of(Supplier<Wiring> settings) {
    return new CallbackService(
        settings,
        new ReceiptStore(),
        (wiring, gateway, messages) -> wiring.replies().store(gateway, messages));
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
    try {
      Wiring wiring = settings.get();
      Callbacks callbacks =
          callbacksOf(wiring, gateway)
              .orElseThrow(() -> new Refusal(404, "no gateway of that name has a callback-secret"));
      String called =
          Callbacks.publicUrl(wiring.settings(), gateway, route.name().toLowerCase(Locale.ROOT))
              .orElse(url);
      Call.Head head = new Call.Head(called, query, headers, wiring.time().clock().instant());
      Call call = callbacks.admit(head, body);
      if (route == Route.RECEIPT) {
        receipts.store(wiring, gateway, callbacks.receipts(call));
      } else {
        incoming.store(wiring, gateway, callbacks.incoming(call));
      }
      return callbacks.answer();
    } catch (ForgedCallException e) {
      throw refuse(gateway, 403, e.getMessage(), "the token or the signature is wrong");
    } catch (OversizedCallException e) {
      throw refuse(gateway, 413, e.getMessage(), String.valueOf(e.getMessage()));
    } catch (BadInputException e) {
      throw refuse(gateway, 400, e.reason(), e.reason());
    } catch (IOException e) {
      throw unavailable(gateway, Disk.describe(e));
    } catch (UncheckedIOException e) {
      throw unavailable(gateway, Disk.describe(Objects.requireNonNull(e.getCause())));
    } catch (SettingsException e) {
      throw unavailable(gateway, e.getMessage());
    }
  }

  private Optional<Callbacks> callbacksOf(Wiring wiring, String gateway) {
    Reader reader = readers.get(gateway);
    if (reader == null || !reader.settings().equals(wiring.settings())) {
      Settings own = GatewayFactory.settingsByName(wiring.settings()).get(gateway);
      if (own == null || !own.isSet(CallbackKeys.SECRET)) {
        return Optional.empty();
      }
      reader =
          new Reader(
              wiring.settings(), GatewayFactory.transport(wiring, gateway, own, LOG::warning));
      readers.put(gateway, reader);
    }
    return reader.transport().callbacks();
  }

  private Refusal unavailable(String gateway, @Nullable String cause) {
    return refuse(gateway, 503, cause, "the call cannot be stored now: repeat it");
  }

  /** Strangers can call as often as they like, so they must not be able to fill the log. */
  private Refusal refuse(String gateway, int status, @Nullable String cause, String told) {
    String kind =
        "A callback %sgot %d"
            .formatted(readers.containsKey(gateway) ? "for " + gateway + " " : "", status);
    Instant now = Instant.now();
    Instant last = warned.get(kind);
    if (last == null || now.isAfter(last.plus(BETWEEN_WARNINGS))) {
      warned.put(kind, now);
      LOG.warning(kind + ": " + cause);
    }
    return new Refusal(status, told);
  }
}
