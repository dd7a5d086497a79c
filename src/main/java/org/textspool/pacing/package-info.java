/**
 * Decides when the next request may go. Pure logic: the caller passes the time in and does the
 * waiting.
 */
@NullMarked
package org.textspool.pacing;

import org.jspecify.annotations.NullMarked;
