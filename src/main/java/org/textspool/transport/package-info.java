/** Requests to SMS gateways, and the meaning of their replies. */
@NullMarked
package org.textspool.transport;

import org.jspecify.annotations.NullMarked;
