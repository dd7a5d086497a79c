/**
 * The Jakarta Batch job. A message goes from {@link org.textspool.job.QueueReader} through {@link
 * org.textspool.job.SendProcessor} to {@link org.textspool.job.DeletingWriter}.
 */
@NullMarked
package org.textspool.job;

import org.jspecify.annotations.NullMarked;
