package org.textspool.pacing;

import org.jspecify.annotations.Nullable;

/**
 * The present pace, for people.
 *
 * @param perSecond null while no rate applies
 */
public record Pace(@Nullable Double perSecond, int concurrency, String why) {}
