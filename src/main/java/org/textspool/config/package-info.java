/** Parses and checks settings once, and wires the packages below from them. */
@NullMarked
package org.textspool.config;

import org.jspecify.annotations.NullMarked;
