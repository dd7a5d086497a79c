/** Looks into a queue and its history: status, search, dry runs, and the import of a CSV file. */
@NullMarked
package org.textspool.search;

import org.jspecify.annotations.NullMarked;
