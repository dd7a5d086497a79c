package org.textspool.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.transport.Transports.HELLO;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.textspool.message.SendResult;
import org.textspool.settings.GatewayKeys;
import org.textspool.settings.Settings;

class ConnectionsTest {
  @AutoClose("shutdownNow")
  private final ExecutorService workers = Executors.newFixedThreadPool(8);

  @Test
  void aGatewayThatClosesAfterEachReplyUnannouncedPutsNothingInDoubt() throws Exception {
    try (RawServer server = new RawServer((socket, head) -> !RawServer.accept(socket, head));
        Transport transport = Transports.create(Map.of("url", server.url("http")))) {
      Callable<SendResult> send = () -> transport.send(HELLO);
      for (Future<SendResult> result : workers.invokeAll(Collections.nCopies(200, send))) {
        assertThat(result.get()).isInstanceOf(SendResult.Accepted.class);
      }
      assertThat(server.requests()).hasSize(200);
    }
  }

  @Test
  void aConnectionThatStaysOpenIsUsedAgain() throws Exception {
    try (RawServer server = new RawServer(RawServer::accept);
        Transport transport = Transports.create(Map.of("url", server.url("http")))) {
      awaitReuse(server, transport);
      int opened = server.connections();
      for (int i = 0; i < 50; i++) {
        assertThat(transport.send(HELLO)).isInstanceOf(SendResult.Accepted.class);
      }
      assertThat(server.connections()).isEqualTo(opened);
    }
  }

  @Test
  void aGatewayThatClosesOnlyAtTheNextRequestIsSoonLearnt() throws Exception {
    try (RawServer server =
            new RawServer(
                (socket, head) ->
                    RawServer.accept(socket, head) && socket.getInputStream().read() > 255);
        Transport transport = Transports.create(Map.of("url", server.url("http")))) {
      await()
          .pollInterval(Duration.ofMillis(5))
          .until(() -> transport.send(HELLO) instanceof SendResult.InDoubt);
      for (int i = 0; i < 5; i++) {
        assertThat(transport.send(HELLO)).isInstanceOf(SendResult.Accepted.class);
      }
    }
  }

  @Test
  void aRequestThatIsCutOffIsInDoubtAndNotRepeated() throws Exception {
    try (RawServer server = new RawServer((socket, head) -> false)) {
      assertThat(Transports.sendOne(Map.of("url", server.url("http"))))
          .isInstanceOf(SendResult.InDoubt.class);
      assertThat(server.requests()).hasSize(1);
    }
  }

  @Test
  void eachRequestToASilentGatewayTimesOut() throws Exception {
    try (RawServer server = new RawServer((socket, head) -> true);
        Transport transport =
            Transports.create(Map.of("url", server.url("http"), "timeout", "200ms"))) {
      for (int i = 0; i < 2; i++) {
        assertThat(transport.send(HELLO).reason()).endsWith("within 200ms");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"connect-timeout,0", "timeout,1"})
  void aHostsSecondAddressIsUsedWhenTheFirstDropsPackets(String limit, int failures)
      throws Exception {
    InetAddress dead = InetAddress.getByName("127.0.0.2");
    List<Socket> backlog = new ArrayList<>();
    try (RawServer server = new RawServer(RawServer::accept);
        ServerSocket full = new ServerSocket(server.port(), 1, dead)) {
      fill(full, backlog);
      Settings settings =
          Settings.of(
              Map.of("url", server.url("http").replace("127.0.0.1", "sms.invalid"), limit, "1s"));
      try (Transport transport =
          TransportFactory.create(
              "default",
              GatewayKeys.GATEWAY,
              settings,
              1,
              host -> new InetAddress[] {dead, InetAddress.getLoopbackAddress()})) {
        for (int i = 0; i < failures; i++) {
          assertThat(transport.send(HELLO)).isInstanceOf(SendResult.Unreachable.class);
        }
        assertThat(transport.send(HELLO)).isInstanceOf(SendResult.Accepted.class);
      }
    } finally {
      for (Socket socket : backlog) {
        socket.close();
      }
    }
  }

  @Test
  void theAddressThatWorkedIsTriedFirst() throws Exception {
    InetAddress[] both = {InetAddress.getByName("127.0.0.2"), InetAddress.getByName("127.0.0.3")};
    AddressOrder order = new AddressOrder(host -> both);
    order.noteConnected(both[1]);
    assertThat(order.resolve("sms.invalid")).containsExactly(both[1], both[0]);
  }

  @Test
  void aWarmUpThatComesAfterCloseDoesNothing() throws Exception {
    try (RawServer server = new RawServer(RawServer::accept)) {
      Transport transport = Transports.create(Map.of("url", server.url("http")));
      transport.warmUp();
      transport.close();
      transport.warmUp();
      assertThat(transport.send(HELLO)).isInstanceOf(SendResult.Unreachable.class);
      assertThat(server.connections()).isZero();
    }
  }

  private static void awaitReuse(RawServer server, Transport transport) {
    await()
        .pollInterval(Duration.ofMillis(5))
        .until(
            () ->
                transport.send(HELLO) instanceof SendResult.Accepted
                    && server.connections() < server.requests().size());
  }

  /** The kernel drops what comes to a listener whose backlog is full. */
  private static void fill(ServerSocket listener, List<Socket> backlog) throws IOException {
    try {
      while (true) {
        Socket socket = new Socket();
        backlog.add(socket);
        socket.connect(listener.getLocalSocketAddress(), 100);
      }
    } catch (SocketTimeoutException e) {
      // It is full.
    }
  }
}
