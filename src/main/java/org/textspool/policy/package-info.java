/** Whether a message may be sent, when, and through which gateways. */
@NullMarked
package org.textspool.policy;

import org.jspecify.annotations.NullMarked;
