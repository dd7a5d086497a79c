package org.textspool.routing;

import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;

/**
 * What a gateway could hold against a message.
 *
 * @param file with {@code queuedAt}, tells apart two messages that are otherwise alike
 * @param text a hash, which is enough to tell that two texts differ
 * @param sender null where the message names none of its own
 */
public record Traits(
    FileName file, long queuedAt, String recipient, int text, @Nullable String sender) {}
