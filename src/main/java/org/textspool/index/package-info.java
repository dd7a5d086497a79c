/**
 * What the command line and the REST API both offer: seeing a queue, acting on it, and adding to
 * it.
 */
@NullMarked
package org.textspool.index;

import org.jspecify.annotations.NullMarked;
