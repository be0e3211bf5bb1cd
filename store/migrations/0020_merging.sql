-- Left to itself, FTS5 merges for 100 ms at a time, while messages wait. `Search` does it in steps.
INSERT INTO search (search, rank) VALUES ('automerge', 0);
