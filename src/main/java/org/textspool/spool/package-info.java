/** A message's state on disk. {@link org.textspool.spool.Spool} is the place to start. */
@NullMarked
package org.textspool.spool;

import org.jspecify.annotations.NullMarked;
