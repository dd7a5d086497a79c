/**
 * Picks files up, and decides what goes next. Workers see only {@link
 * org.textspool.schedule.Scheduler}.
 */
@NullMarked
package org.textspool.schedule;

import org.jspecify.annotations.NullMarked;
