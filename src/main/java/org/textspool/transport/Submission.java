package org.textspool.transport;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;

/**
 * A message as it is handed to a gateway.
 *
 * @param id a UUID that is the same for every attempt at this message
 * @param validity the time left until the message expires
 */
public record Submission(String id, Message message, @Nullable Duration validity) {}
