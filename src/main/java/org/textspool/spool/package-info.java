/**
 * The queue's files, and every move of one. {@link org.textspool.spool.Claims} is the place to
 * start.
 */
@NullMarked
package org.textspool.spool;

import org.jspecify.annotations.NullMarked;
