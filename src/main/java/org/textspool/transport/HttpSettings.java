package org.textspool.transport;

import java.time.Duration;
import org.apache.http.conn.DnsResolver;
import org.jspecify.annotations.Nullable;

/**
 * How a gateway is reached.
 *
 * @param timeout for a whole attempt, from connecting to the last byte of the reply
 * @param connectTimeout for each address of the host
 */
record HttpSettings(
    int connections,
    Duration timeout,
    Duration connectTimeout,
    Tls tls,
    @Nullable String proxy,
    DnsResolver resolver) {}
