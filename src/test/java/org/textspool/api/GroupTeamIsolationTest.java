package org.textspool.api;

import org.junit.jupiter.api.Tag;
import org.textspool.testing.OnPostgres;

@OnPostgres
@Tag("slow")
class GroupTeamIsolationTest extends TeamIsolationTest {}
