/** The WAR: the job on an application server, its schedule, its REST API and its page. */
@NullMarked
package org.textspool.api;

import org.jspecify.annotations.NullMarked;
