/** Hands events to applications, by webhook or by command, apart from the sending of messages. */
@NullMarked
package org.textspool.hooks;

import org.jspecify.annotations.NullMarked;
