CREATE TABLE bond_count (id TEXT PRIMARY KEY, value INTEGER NOT NULL);
CREATE TABLE bond_title (id TEXT PRIMARY KEY);
-- A digest of each event that has been counted. It outlives forgetting, as the XP does.
CREATE TABLE bond_event (id TEXT PRIMARY KEY) WITHOUT ROWID;

-- A moment holds no words. It names the task or the imported line that does, and so loses them
-- when they are forgotten.
CREATE TABLE moment (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    kind TEXT NOT NULL,
    number INTEGER,
    title_id TEXT,
    task_id TEXT REFERENCES task (id) ON DELETE SET NULL,
    source_id TEXT REFERENCES source (id) ON DELETE CASCADE
);
CREATE INDEX moment_by_time ON moment (at);
CREATE INDEX moment_by_task ON moment (task_id);
CREATE INDEX moment_by_source ON moment (source_id);

-- One for each open task. It stands still while `read_at` is null.
CREATE TABLE stopwatch (
    id TEXT PRIMARY KEY REFERENCES task (id) ON DELETE CASCADE,
    active_ms INTEGER NOT NULL,
    read_at TEXT
);
CREATE INDEX stopwatch_running ON stopwatch (read_at);
