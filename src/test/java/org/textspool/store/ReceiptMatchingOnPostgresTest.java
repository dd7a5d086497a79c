package org.textspool.store;

import org.textspool.testing.OnPostgres;

@OnPostgres
class ReceiptMatchingOnPostgresTest extends ReceiptMatchingTest {}
