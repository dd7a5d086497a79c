package org.textspool.job;

import org.textspool.testing.OnPostgres;

@OnPostgres
class RecipientZoneOnPostgresTest extends RecipientZoneTest {}
