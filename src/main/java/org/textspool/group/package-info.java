/**
 * The PostgreSQL forms of the journal, the lock and the limiter, for several nodes on one queue.
 */
@NullMarked
package org.textspool.group;

import org.jspecify.annotations.NullMarked;
