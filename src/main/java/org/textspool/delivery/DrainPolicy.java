package org.textspool.delivery;

import java.time.Duration;

/**
 * How a queue is worked through.
 *
 * @param settle how long a file must be unchanged before it is read
 * @param lookAhead how many due messages are held in order at a time
 * @param ordered one message at a time for each recipient, oldest first
 * @param giveUpAfter how long a gateway may be out before a run that is not watching fails
 */
public record DrainPolicy(
    int workers,
    Mode mode,
    Duration settle,
    int lookAhead,
    boolean ordered,
    Duration giveUpAfter) {}
