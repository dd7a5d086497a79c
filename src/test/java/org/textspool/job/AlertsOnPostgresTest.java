package org.textspool.job;

import org.textspool.testing.OnPostgres;

@OnPostgres
class AlertsOnPostgresTest extends AlertsTest {}
