package org.textspool.message;

import org.jspecify.annotations.Nullable;

/**
 * What a gateway may know a message by.
 *
 * @param id the id that it was submitted under
 * @param gatewayId from the send's reply, if that came
 */
public record MessageIds(String id, @Nullable String gatewayId) {}
