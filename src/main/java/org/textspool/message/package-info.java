/** What a message is, and what a gateway can say about one. Depends on no other package. */
@NullMarked
package org.textspool.message;

import org.jspecify.annotations.NullMarked;
