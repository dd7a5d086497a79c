package org.textspool.routing;

import org.jspecify.annotations.Nullable;
import org.textspool.message.SendResult;

/**
 * A reply in the light of the earlier ones.
 *
 * @param result a refusal where the reply was one rejection too many of its kind
 * @param change set if the gateway went down or came back with this reply
 */
public record Assessment(SendResult result, Blame blame, @Nullable HealthChange change) {}
