/** The keys of the settings, their sources, and the reading of their values. */
@NullMarked
package org.textspool.settings;

import org.jspecify.annotations.NullMarked;
