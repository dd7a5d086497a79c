/**
 * The Jakarta Batch artifacts. They translate between the runtime and a drain, and decide nothing.
 */
@NullMarked
package org.textspool.batch;

import org.jspecify.annotations.NullMarked;
