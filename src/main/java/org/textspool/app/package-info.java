/** The use cases that the command line and the API share, and the wiring behind them. */
@NullMarked
package org.textspool.app;

import org.jspecify.annotations.NullMarked;
