/** A practice gateway on loopback, for the demo and for trying settings. It sends nothing. */
@NullMarked
package org.textspool.sandbox;

import org.jspecify.annotations.NullMarked;
