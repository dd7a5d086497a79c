/**
 * The one-way import of a queue of format 1, which kept its records in files. Nothing else knows
 * that format. {@link org.textspool.upgrade.Upgrade} has the order of the steps.
 */
@NullMarked
package org.textspool.upgrade;

import org.jspecify.annotations.NullMarked;
