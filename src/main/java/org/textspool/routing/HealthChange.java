package org.textspool.routing;

import org.jspecify.annotations.Nullable;
import org.textspool.message.Outage;

/**
 * A gateway has gone down or come back.
 *
 * @param outage null if it has come back
 * @param news the same in words, for the operator
 */
public record HealthChange(@Nullable Outage outage, String news) {}
