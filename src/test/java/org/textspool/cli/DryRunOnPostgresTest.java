package org.textspool.cli;

import org.junit.jupiter.api.Tag;
import org.textspool.testing.OnPostgres;

@OnPostgres
@Tag("slow")
class DryRunOnPostgresTest extends DryRunTest {}
