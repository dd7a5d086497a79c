/**
 * The Jakarta Batch artifacts. They translate between the runtime and a drain, and decide nothing.
 */
@NullMarked
package org.textspool.job;

import org.jspecify.annotations.NullMarked;
