/** The built-in gateways, one file each, found by the name of the class. */
@NullMarked
package org.textspool.gateway.builtin;

import org.jspecify.annotations.NullMarked;
