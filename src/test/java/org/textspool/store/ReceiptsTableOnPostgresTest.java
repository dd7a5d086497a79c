package org.textspool.store;

import org.textspool.testing.OnPostgres;

@OnPostgres
class ReceiptsTableOnPostgresTest extends ReceiptsTableTest {}
