package org.textspool.job;

import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import org.textspool.message.Recipient;
import org.textspool.message.SendResult;
import org.textspool.policy.OptOuts;
import org.textspool.routing.Gateway;
import org.textspool.spool.OptOutLog;
import org.textspool.util.Disk;

/** Opts out a recipient whom a gateway refuses as unsubscribed. */
final class GatewayOptOut {
  private GatewayOptOut() {}

  /** Only where the gateway's replies reach us, since otherwise no START could lift it. */
  static void onReply(Run run, Gateway gateway, Recipient to, SendResult result, Instant askedAt) {
    if (result instanceof SendResult.Rejected rejected
        && rejected.unsubscribed()
        && gateway.transport().twoWay().takesCallbacks()) {
      Clock clock = Clock.fixed(run.now(), ZoneOffset.UTC);
      try {
        new OptOuts(OptOutLog.of(run.spool().layout()), run.spool().events(), clock)
            .unsubscribed(to, gateway.plan().name(), rejected.reason(), askedAt);
      } catch (IOException e) {
        // The gateway goes on refusing the number, so nothing reaches it meanwhile.
        run.notice("a gateway's opt-out could not be recorded: " + Disk.describe(e));
      }
    }
  }
}
