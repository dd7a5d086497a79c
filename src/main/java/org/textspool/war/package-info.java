/** What only an application server needs: its listener, its settings and its schedule. */
@NullMarked
package org.textspool.war;

import org.jspecify.annotations.NullMarked;
