package org.textspool.app;

import org.junit.jupiter.api.Tag;
import org.textspool.testing.OnPostgres;

@Tag("slow")
@OnPostgres
class GroupCampaignModelTest extends CampaignModelTest {}
