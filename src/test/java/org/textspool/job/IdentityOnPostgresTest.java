package org.textspool.job;

import org.textspool.testing.OnPostgres;

@OnPostgres
class IdentityOnPostgresTest extends IdentityTest {}
