package org.textspool.routing;

import org.textspool.pacing.Permit;

/**
 * The right to one request at one gateway.
 *
 * @param number counts the gateway's requests
 * @param passesBefore how many messages the gateway had taken when this was issued
 */
public record Ticket(Permit permit, long number, long passesBefore) {}
