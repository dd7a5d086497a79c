package org.textspool.inbound;

import org.junit.jupiter.api.Tag;
import org.textspool.testing.OnPostgres;

@Tag("slow")
@OnPostgres
class GroupConsentTest extends ConsentTest {}
