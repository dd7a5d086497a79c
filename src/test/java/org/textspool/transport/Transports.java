package org.textspool.transport;

import java.util.Map;
import org.textspool.message.Message;
import org.textspool.message.Recipient;
import org.textspool.message.SendResult;
import org.textspool.settings.GatewayKeys;
import org.textspool.settings.Settings;
import org.textspool.testing.TestQueue;

/** Transports built straight from settings, with no queue around them. */
final class Transports {
  static final Submission HELLO =
      new Submission("id-1", Message.of(new Recipient(TestQueue.ANN), "Hello"), null);

  private Transports() {}

  static Transport create(Map<String, String> settings) {
    return TransportFactory.create("default", GatewayKeys.GATEWAY, Settings.of(settings), 8);
  }

  static SendResult sendOne(Map<String, String> settings) {
    try (Transport transport = create(settings)) {
      return transport.send(HELLO);
    }
  }
}
