package org.textspool.schedule;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a queue is worked through.
 *
 * @param giveUpAfter how long an outage may last; null for a watcher, which waits for ever
 * @param settle how long a file must be unchanged before it is read; null if the user has not said
 * @param fileEvents false to find new files by reading the folder alone
 */
public record ScheduleSettings(
    @Nullable Duration giveUpAfter, @Nullable Duration settle, boolean fileEvents) {}
