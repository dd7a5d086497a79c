package org.textspool.app;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Logger;
import org.apache.commons.io.function.IOSupplier;
import org.textspool.inbound.CallbackStore;
import org.textspool.settings.CallbackKeys;
import org.textspool.settings.Settings;
import org.textspool.spool.SpillFolder;
import org.textspool.store.Database;
import org.textspool.store.Receipts;
import org.textspool.transport.Transport;

/** Builds what takes callbacks from the present settings, which a reload or an edit may change. */
public final class CallbackFactory {
  private static final Logger LOG = Logger.getLogger("textspool");

  private final Map<String, Built> byGateway = new ConcurrentHashMap<>();

  /** Its transport never sends, and so has nothing to close. It lasts while the settings do. */
  private record Built(Settings settings, Transport transport, CallbackStore store) {}

  /** Opens no database yet, since that may be away. */
  public static CallbackStore store(Wiring wiring) {
    return store(wiring, () -> wiring.openStore().database());
  }

  static CallbackStore store(Wiring wiring, IOSupplier<Database> database) {
    return new CallbackStore(
        new SpillFolder(wiring.layout()),
        call -> {
          if (!call.messages().isEmpty()) {
            wiring.replies(database.get()).store(call.gateway(), call.messages(), call.time());
          }
          Receipts.store(
              database.get(), wiring.history(), call.gateway(), call.receipts(), call.time());
        });
  }

  /** For a server's timer. The spilled calls go first, since a reply may lack only those parts. */
  public static void upkeep(Wiring wiring) throws IOException {
    store(wiring).replay();
    new SpillFolder(wiring.layout()).deleteOldDrafts(wiring.time().now());
    new UseCases(wiring).replies().upkeep();
  }

  /** Empty unless a gateway of that name has a {@code callback-secret}. */
  public Optional<CallbackService.Endpoint> endpoint(Wiring wiring, String gateway) {
    Built built = byGateway.get(gateway);
    if (built == null || !built.settings().equals(wiring.settings())) {
      Settings own = GatewayFactory.settingsByName(wiring.settings()).get(gateway);
      if (own == null || !own.isSet(CallbackKeys.SECRET)) {
        return Optional.empty();
      }
      built =
          new Built(
              wiring.settings(),
              GatewayFactory.transport(wiring, gateway, own, LOG::warning),
              store(wiring));
      byGateway.put(gateway, built);
    }
    CallbackStore store = built.store();
    return built
        .transport()
        .callbacks()
        .map(
            reader ->
                new CallbackService.Endpoint(
                    reader, wiring.settings(), store, wiring.time().clock()));
  }
}
