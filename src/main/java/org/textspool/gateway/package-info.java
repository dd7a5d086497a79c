/** Requests to SMS gateways, and the meaning of their replies. */
@NullMarked
package org.textspool.gateway;

import org.jspecify.annotations.NullMarked;
