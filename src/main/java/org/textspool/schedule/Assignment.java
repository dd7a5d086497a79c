package org.textspool.schedule;

import org.jspecify.annotations.Nullable;
import org.textspool.routing.Gateway;
import org.textspool.routing.Ticket;

/**
 * A worker's right to one message and, unless that needs none, to one request. It goes back through
 * {@link Scheduler#release} exactly once.
 *
 * @param gateway the one that gave the ticket, which may be a fallback
 */
public record Assignment(QueueEntry entry, @Nullable Gateway gateway, @Nullable Ticket ticket) {}
