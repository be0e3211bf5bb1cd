-- At most two rows: the expression intent, and the current choice.
CREATE TABLE stance (
    id TEXT PRIMARY KEY, revision INTEGER NOT NULL, reason TEXT NOT NULL, judge TEXT NOT NULL,
    needs_review INTEGER NOT NULL,
    text TEXT NOT NULL,
    at TEXT NOT NULL,
    expires_at TEXT NOT NULL,
    dimensions TEXT NOT NULL,
    rests_on TEXT NOT NULL
);

ALTER TABLE dimension ADD COLUMN grown INTEGER NOT NULL DEFAULT 0;
ALTER TABLE dimension ADD COLUMN lag REAL NOT NULL DEFAULT 0;
