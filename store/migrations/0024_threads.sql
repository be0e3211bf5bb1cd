-- The chat that a message belongs to. Live talk, on every channel, has none.
ALTER TABLE source ADD COLUMN thread TEXT;

-- An earlier import's ids tell its app, but hide its chat in a hash. Chats were saved one after
-- another, each in order of time, so another begins where the app changes or the time jumps back.
CREATE TEMP TABLE guessed (seq INTEGER PRIMARY KEY, thread TEXT);
INSERT INTO guessed
SELECT seq, 'guessed:' || channel || ':' || max(begins * seq) OVER (ORDER BY seq) FROM (
    SELECT seq, channel, coalesce(
        channel != lag(channel) OVER arrival
        OR (julianday(lag(at) OVER arrival) - julianday(at)) * 86400 > 60, 1) AS begins
    FROM source
    WHERE historical AND channel IN ('chatgpt', 'sillytavern', 'telegram', 'wechat')
        AND message_id GLOB channel || ':' || replace(hex(zeroblob(16)), '0', '[0-9a-f]') || '*'
    WINDOW arrival AS (ORDER BY seq)
);
UPDATE source SET thread = (SELECT thread FROM guessed WHERE guessed.seq = source.seq)
WHERE seq IN (SELECT seq FROM guessed);
-- A correction stays in the chat of what it corrects.
WITH RECURSIVE corrections (id, thread) AS (
    SELECT replaced_by, thread FROM source WHERE replaced_by NOTNULL AND thread NOTNULL
    UNION SELECT replaced_by, corrections.thread FROM corrections JOIN source USING (id)
    WHERE replaced_by NOTNULL
)
UPDATE source SET thread = (SELECT thread FROM corrections WHERE corrections.id = source.id)
WHERE historical AND id IN (SELECT id FROM corrections);
DROP TABLE guessed;

CREATE INDEX source_by_thread ON source (thread, at);

-- A story's turns count as messages too.
CREATE TRIGGER tally_story_up AFTER INSERT ON source
WHEN new.role IN ('owner_in_story', 'kin_in_story')
BEGIN UPDATE tally SET messages = messages + 1; END;

CREATE TRIGGER tally_story_down AFTER DELETE ON source
WHEN old.role IN ('owner_in_story', 'kin_in_story')
BEGIN UPDATE tally SET messages = messages - 1; END;
