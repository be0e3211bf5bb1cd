-- What a message carries is in its own row, so that it goes wherever the message goes.
ALTER TABLE source ADD COLUMN attachments TEXT NOT NULL DEFAULT '[]';
ALTER TABLE source ADD COLUMN quote TEXT;
CREATE INDEX source_with_attachments ON source (seq) WHERE attachments != '[]';
CREATE INDEX source_with_quote ON source (seq) WHERE quote NOTNULL;
