package org.textspool.delivery;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.textspool.spool.Attempts;

/**
 * What becomes of a message after a reply.
 *
 * @param dueAt when it may be tried again, if it stays in the queue
 */
record Decision(Outcome outcome, String reason, Attempts attempts, @Nullable Instant dueAt) {}
