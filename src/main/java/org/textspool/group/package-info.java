/** Who sends from a queue, who is dead, and the rate that several nodes share. */
@NullMarked
package org.textspool.group;

import org.jspecify.annotations.NullMarked;
