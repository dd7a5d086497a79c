package org.textspool.app;

import org.textspool.testing.OnPostgres;

/** The database has gone on, and only the folder comes back. */
@OnPostgres
class CopiedQueueOnPostgresTest extends CopiedQueueTest {}
