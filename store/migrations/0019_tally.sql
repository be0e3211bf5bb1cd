-- How many messages there are. Counting a million took most of each `status`.
CREATE TABLE tally (messages INTEGER NOT NULL);
INSERT INTO tally SELECT count(*) FROM source WHERE role IN ('owner', 'kin');

CREATE TRIGGER tally_up AFTER INSERT ON source WHEN new.role IN ('owner', 'kin')
BEGIN UPDATE tally SET messages = messages + 1; END;

CREATE TRIGGER tally_down AFTER DELETE ON source WHEN old.role IN ('owner', 'kin')
BEGIN UPDATE tally SET messages = messages - 1; END;

-- Each tick asks for a ledger's last change, and for the traits under review.
CREATE INDEX change_by_ledger ON change (ledger);
CREATE INDEX trait_under_review ON trait (needs_review);
