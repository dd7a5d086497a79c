/** The history: what happened to each message, as lines that are only ever appended. */
@NullMarked
package org.textspool.events;

import org.jspecify.annotations.NullMarked;
