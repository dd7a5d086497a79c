package org.textspool.hooks;

import org.textspool.testing.OnPostgres;

@OnPostgres
class GroupDispatcherTest extends DispatcherTest {}
