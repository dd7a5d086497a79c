/** Looks into a queue and its history: status, search, dry runs, and the check of a CSV file. */
@NullMarked
package org.textspool.index;

import org.jspecify.annotations.NullMarked;
