package org.textspool.message;

import java.time.Instant;

/** A gateway's being down: since when, and in its own words why. */
public record Outage(Instant since, String reason) {}
