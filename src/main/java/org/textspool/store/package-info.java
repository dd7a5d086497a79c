/**
 * The one database that holds every fact about a queue. {@link org.textspool.store.Database} runs
 * transactions, and a class for each table holds its SQL.
 */
@NullMarked
package org.textspool.store;

import org.jspecify.annotations.NullMarked;
