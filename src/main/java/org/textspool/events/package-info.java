/** What can happen to a message, as values that the history and hooks share. */
@NullMarked
package org.textspool.events;

import org.jspecify.annotations.NullMarked;
