/** The queue directory and everything stored in it: claims, shelves, journal, history and lock. */
@NullMarked
package org.textspool.spool;

import org.jspecify.annotations.NullMarked;
