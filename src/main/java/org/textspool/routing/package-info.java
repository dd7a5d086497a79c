/** Which gateway a message goes to, and whether that gateway is well. */
@NullMarked
package org.textspool.routing;

import org.jspecify.annotations.NullMarked;
