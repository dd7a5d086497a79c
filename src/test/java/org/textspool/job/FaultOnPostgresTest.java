package org.textspool.job;

import org.textspool.testing.OnPostgres;

@OnPostgres
class FaultOnPostgresTest extends FaultTest {}
