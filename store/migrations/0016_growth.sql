CREATE TABLE trait (
    id TEXT PRIMARY KEY, revision INTEGER NOT NULL, reason TEXT NOT NULL, judge TEXT NOT NULL,
    needs_review INTEGER NOT NULL,
    text TEXT NOT NULL,
    state TEXT NOT NULL,
    created_at TEXT NOT NULL,
    established_at TEXT,
    revoked_at TEXT,
    revoked_by_id TEXT
);
CREATE INDEX trait_by_state ON trait (state);

CREATE TABLE prediction (
    id TEXT PRIMARY KEY, revision INTEGER NOT NULL, reason TEXT NOT NULL, judge TEXT NOT NULL,
    needs_review INTEGER NOT NULL,
    trait_id TEXT NOT NULL REFERENCES trait (id) ON DELETE CASCADE,
    text TEXT NOT NULL,
    registered_at TEXT NOT NULL,
    after_seq INTEGER NOT NULL
);
CREATE INDEX prediction_by_trait ON prediction (trait_id);

CREATE TABLE outcome (
    id TEXT PRIMARY KEY, revision INTEGER NOT NULL, reason TEXT NOT NULL, judge TEXT NOT NULL,
    needs_review INTEGER NOT NULL,
    prediction_id TEXT NOT NULL REFERENCES prediction (id) ON DELETE CASCADE,
    confirmed INTEGER NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX outcome_by_prediction ON outcome (prediction_id);

-- A change outlasts a forgotten outcome, under review, so that its history can still be read.
CREATE TABLE growth_change (
    id TEXT PRIMARY KEY, revision INTEGER NOT NULL, reason TEXT NOT NULL, judge TEXT NOT NULL,
    needs_review INTEGER NOT NULL,
    trait_id TEXT NOT NULL REFERENCES trait (id) ON DELETE CASCADE,
    dimension TEXT NOT NULL,
    parameter TEXT NOT NULL,
    step REAL NOT NULL,
    state TEXT NOT NULL,
    proposed_at TEXT NOT NULL,
    review_id TEXT,
    outcome_id TEXT,
    "before" REAL,
    "after" REAL,
    lacks TEXT NOT NULL,
    reverted_at TEXT
);
CREATE INDEX growth_change_by_state ON growth_change (state);
CREATE INDEX growth_change_by_trait ON growth_change (trait_id);

CREATE TABLE growth_review (
    id TEXT PRIMARY KEY, revision INTEGER NOT NULL, reason TEXT NOT NULL, judge TEXT NOT NULL,
    needs_review INTEGER NOT NULL,
    day TEXT NOT NULL UNIQUE,
    timezone TEXT NOT NULL,
    at TEXT NOT NULL,
    heard_seq INTEGER NOT NULL,
    refused TEXT NOT NULL
);
