package org.textspool.delivery;

import org.textspool.util.Time;

/**
 * Everything that the settings decide about sending.
 *
 * @param fileEvents false to find new files by passes alone, as on a file system without events
 */
public record DeliveryPlan(
    DrainPolicy policy, RetryPolicy retry, Validator screening, Time time, boolean fileEvents) {}
