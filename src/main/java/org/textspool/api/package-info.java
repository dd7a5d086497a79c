/** The REST API. It knows no server: its host provides the use cases that it injects. */
@NullMarked
package org.textspool.api;

import org.jspecify.annotations.NullMarked;
