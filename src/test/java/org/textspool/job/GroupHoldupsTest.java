package org.textspool.job;

import org.textspool.testing.OnPostgres;

@OnPostgres
class GroupHoldupsTest extends HoldupsTest {}
