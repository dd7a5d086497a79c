package org.textspool.cli;

import org.junit.jupiter.api.Tag;
import org.textspool.testing.OnPostgres;

@Tag("slow")
@OnPostgres
class GroupCampaignTest extends CampaignTest {}
