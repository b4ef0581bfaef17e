-- Version 1 of the store. A released file never changes: a later version adds a file for each database.
CREATE TABLE tracks (
    id TEXT PRIMARY KEY, -- also the blob of the upload
    name TEXT NOT NULL,  -- of the uploaded file
    title TEXT,
    status TEXT NOT NULL CHECK (status IN ('queued', 'analyzing', 'ready', 'failed')),
    claim TEXT, -- the random name of the newest claim on its job
    lease REAL, -- when that claim lapses
    lapses INTEGER NOT NULL DEFAULT 0,
    progress REAL NOT NULL DEFAULT 0,
    error TEXT,
    bytes INTEGER NOT NULL,
    summary TEXT,
    created TEXT NOT NULL
);
CREATE INDEX tracks_by_status ON tracks (status, created);

CREATE TABLE levels (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    head INTEGER NOT NULL,
    published INTEGER
);

CREATE TABLE revisions (
    level INTEGER NOT NULL REFERENCES levels (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    track TEXT NOT NULL REFERENCES tracks (id),
    seed INTEGER NOT NULL,
    recipe TEXT NOT NULL, -- as the designer wrote it
    fair INTEGER NOT NULL,
    ever_published INTEGER NOT NULL DEFAULT 0,
    author TEXT,
    note TEXT,
    created TEXT NOT NULL,
    PRIMARY KEY (level, number)
);
CREATE INDEX revisions_by_track ON revisions (track);

-- Published revisions are cached for ever, so a name never gives their numbers to other bytes.
CREATE TABLE retired_names (name TEXT PRIMARY KEY, head INTEGER NOT NULL);

CREATE TABLE recipes (
    name TEXT NOT NULL,
    version INTEGER NOT NULL,
    recipe TEXT NOT NULL,
    created TEXT NOT NULL,
    PRIMARY KEY (name, version)
);

-- Every use of a blob. An owner is a track's id, "level/revision" by number, or "files".
CREATE TABLE parts (
    owner TEXT NOT NULL,
    part TEXT NOT NULL,
    blob TEXT NOT NULL,
    PRIMARY KEY (owner, part)
) WITHOUT ROWID;
CREATE INDEX parts_by_blob ON parts (blob);

-- Blobs on their way in or out. store/holds.c explains them.
CREATE TABLE holds (
    blob TEXT NOT NULL,
    holder TEXT NOT NULL,
    expires REAL NOT NULL,
    PRIMARY KEY (blob, holder)
);

-- This database's random name, which its bucket has too. A copy of the store gets a name of its own.
CREATE TABLE identity (one INTEGER PRIMARY KEY CHECK (one = 1), name TEXT NOT NULL);

-- A revoked token keeps its row, so that a store never falls back to asking for none.
CREATE TABLE tokens (
    hash TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    read_only INTEGER NOT NULL,
    created TEXT NOT NULL,
    revoked TEXT
);
CREATE UNIQUE INDEX tokens_by_name ON tokens (name) WHERE revoked IS NULL;
