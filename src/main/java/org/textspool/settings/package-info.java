/** Parses and checks settings once, and wires the packages below from them. */
@NullMarked
package org.textspool.settings;

import org.jspecify.annotations.NullMarked;
