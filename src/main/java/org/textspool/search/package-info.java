/**
 * Looks into a queue and its history: status, search and dry runs. It also checks and imports CSV
 * files.
 */
@NullMarked
package org.textspool.search;

import org.jspecify.annotations.NullMarked;
