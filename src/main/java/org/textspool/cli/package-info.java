/** The command line, and JBeret SE with Weld SE underneath it. */
@NullMarked
package org.textspool.cli;

import org.jspecify.annotations.NullMarked;
