package org.textspool.job;

import org.textspool.testing.OnPostgres;

@OnPostgres
class GroupDelaysTest extends DelaysTest {}
