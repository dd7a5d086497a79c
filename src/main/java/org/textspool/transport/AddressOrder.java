package org.textspool.transport;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.http.conn.DnsResolver;
import org.jspecify.annotations.Nullable;

/** Puts a host's working address first, so that a dead one does not delay every new connection. */
final class AddressOrder implements DnsResolver {
  private final DnsResolver resolver;
  private @Nullable InetAddress working;
  private int failures;

  AddressOrder(DnsResolver resolver) {
    this.resolver = resolver;
  }

  @Override
  public InetAddress[] resolve(String host) throws UnknownHostException {
    List<InetAddress> addresses = Arrays.asList(resolver.resolve(host).clone());
    Collections.rotate(addresses, -first(addresses));
    return addresses.toArray(InetAddress[]::new);
  }

  synchronized void noteConnected(InetAddress address) {
    working = address;
  }

  /** An attempt may run out of time at its first address, so the next begins at another. */
  synchronized void noteFailure() {
    working = null;
    failures++;
  }

  private synchronized int first(List<InetAddress> addresses) {
    return addresses.contains(working) ? addresses.indexOf(working) : failures;
  }
}
