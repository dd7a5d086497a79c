package org.textspool.search;

import org.textspool.testing.OnPostgres;

@OnPostgres
class GroupSearchTest extends SearchTest {}
