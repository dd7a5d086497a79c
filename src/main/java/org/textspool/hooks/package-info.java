/**
 * Hands events to applications, by webhook, by command or by Kannel's {@code dlr-url}, apart from
 * the sending of messages.
 */
@NullMarked
package org.textspool.hooks;

import org.jspecify.annotations.NullMarked;
