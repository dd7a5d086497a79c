package org.textspool.app;

import org.textspool.testing.OnPostgres;

@OnPostgres
class GroupErasureTest extends ErasureTest {}
