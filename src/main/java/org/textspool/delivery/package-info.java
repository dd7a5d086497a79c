/**
 * One message's way from the queue to its outcome: order, policy, retry, recovery and the report.
 */
@NullMarked
package org.textspool.delivery;

import org.jspecify.annotations.NullMarked;
