/** What a message is, and what a gateway can say about one. Depends only on {@code util}. */
@NullMarked
package org.textspool.message;

import org.jspecify.annotations.NullMarked;
