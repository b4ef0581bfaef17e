-- Version 3 of the store: each level's identity, and who did what to it.

-- Random, so that no other level has it, in this store or any other. It outlasts a rename.
ALTER TABLE levels ADD COLUMN identity TEXT NOT NULL DEFAULT '';
UPDATE levels SET identity = lower(hex(randomblob(16)));
CREATE UNIQUE INDEX levels_by_identity ON levels (identity);

-- The level that last had the name, which alone may be given it back.
ALTER TABLE retired_names ADD COLUMN identity TEXT;

-- A deleted level keeps the one event that says so.
CREATE TABLE level_events (
    identity TEXT NOT NULL,
    number INTEGER NOT NULL,
    action TEXT NOT NULL,
    name TEXT NOT NULL, -- of the level, afterwards
    revision INTEGER,
    author TEXT,
    request TEXT, -- what the client called its request
    created TEXT NOT NULL,
    PRIMARY KEY (identity, number)
);
