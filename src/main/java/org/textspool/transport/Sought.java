package org.textspool.transport;

import org.jspecify.annotations.Nullable;

/**
 * A message to ask a gateway about.
 *
 * @param id the id that it was submitted under
 * @param gatewayId from the send's reply, if that came
 */
public record Sought(String id, @Nullable String gatewayId) {}
