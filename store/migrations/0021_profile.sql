ALTER TABLE fact ADD COLUMN kind TEXT NOT NULL DEFAULT 'fact';
ALTER TABLE fact ADD COLUMN subject TEXT NOT NULL DEFAULT 'other';
ALTER TABLE fact ADD COLUMN importance INTEGER NOT NULL DEFAULT 2;
ALTER TABLE fact ADD COLUMN cues TEXT NOT NULL DEFAULT '[]';
ALTER TABLE fact ADD COLUMN is_ban INTEGER NOT NULL DEFAULT 0;
-- The message in which the owner said that it was wrong.
ALTER TABLE fact ADD COLUMN corrected_by_id TEXT REFERENCES source (id) ON DELETE SET NULL;

UPDATE fact SET corrected_by_id = (
    SELECT source_id FROM change JOIN evidence USING (revision) JOIN source ON source.id = source_id
    WHERE ledger = 'fact' AND entry_id = fact.replaced_by ORDER BY revision
) WHERE state = 'corrected';

CREATE INDEX fact_in_profile ON fact (state, lasting, kind, importance, said_at);
CREATE INDEX fact_by_cues ON fact (revision) WHERE cues = '[]';
CREATE INDEX fact_by_words ON fact (lower(rtrim(text, '.。!！')));
CREATE INDEX fact_by_correction ON fact (corrected_by_id) WHERE corrected_by_id IS NOT NULL;
CREATE INDEX source_by_replacement ON source (replaced_by) WHERE replaced_by IS NOT NULL;

-- The index gains the facts' own terms, and Korean, Thai and emoji.
INSERT INTO job (actor, kind, payload, priority, state, created_at, due_at, attempts, waits)
SELECT 'indexer', 'refill', '{}', 2, 'queued', recorded_at, recorded_at, 0, 0
FROM source ORDER BY seq LIMIT 1;
