package org.textspool.delivery;

/**
 * Everything that the settings decide about sending.
 *
 * @param fileEvents false to find new files by passes alone, as on a file system without events
 */
public record DeliveryPlan(
    DrainPolicy policy, RetryPolicy retry, Screening screening, Time time, boolean fileEvents) {}
