package org.textspool.job;

import org.textspool.testing.OnPostgres;

@OnPostgres
class BacklogOnPostgresTest extends BacklogTest {}
