/**
 * Turns the bytes of a message file into a message, or into a reason for the person who wrote it.
 */
@NullMarked
package org.textspool.format;

import org.jspecify.annotations.NullMarked;
