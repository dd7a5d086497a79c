package org.textspool.inbound;

import org.junit.jupiter.api.Tag;
import org.textspool.testing.OnPostgres;

@OnPostgres
@Tag("slow")
class GroupAutoAnswersTest extends AutoAnswersTest {}
