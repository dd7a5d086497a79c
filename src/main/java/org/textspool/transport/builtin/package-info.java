/** The built-in gateways, one file each, found by the name of the class. */
@NullMarked
package org.textspool.transport.builtin;

import org.jspecify.annotations.NullMarked;
