/** Small helpers for files, JSON, text and time that know nothing about messages. */
@NullMarked
package org.textspool.util;

import org.jspecify.annotations.NullMarked;
