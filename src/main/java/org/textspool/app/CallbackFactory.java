package org.textspool.app;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Logger;
import org.textspool.inbound.CallbackStore;
import org.textspool.settings.CallbackKeys;
import org.textspool.settings.Settings;
import org.textspool.spool.SpillFolder;
import org.textspool.store.Receipts;
import org.textspool.transport.Transport;

/** Builds what takes callbacks from the present settings, which a reload or an edit may change. */
public final class CallbackFactory {
  private static final Logger LOG = Logger.getLogger("textspool");

  private final Map<String, Built> byGateway = new ConcurrentHashMap<>();

  /** Its transport never sends, and so has nothing to close. It lasts while the settings do. */
  private record Built(Settings settings, Transport transport, CallbackStore store) {}

  /** Opens no database, since that may be away. */
  public static CallbackStore store(Wiring wiring) {
    return new CallbackStore(
        new SpillFolder(wiring.layout()),
        callback -> {
          if (!callback.messages().isEmpty()) {
            wiring.replies().store(callback.gateway(), callback.messages(), callback.time());
          }
          Receipts.store(
              wiring.openStore().database(),
              wiring.history(),
              callback.gateway(),
              callback.receipts(),
              callback.time());
        });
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
