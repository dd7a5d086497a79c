/** What gateways tell after a send: delivery receipts, and replies with their keywords. */
@NullMarked
package org.textspool.inbound;

import org.jspecify.annotations.NullMarked;
