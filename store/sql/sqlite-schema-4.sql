-- Version 4 of the store: audio as a job of its own, the index for searching, and what pruning needs to know.

-- Ready tracks whose audio is still to be encoded.
CREATE TABLE encodings (
    track TEXT PRIMARY KEY REFERENCES tracks (id) ON DELETE CASCADE,
    claim TEXT NOT NULL DEFAULT '',
    lease REAL NOT NULL DEFAULT 0,
    is_urgent INTEGER NOT NULL DEFAULT 0, -- a level of it has been published
    error TEXT,
    created TEXT NOT NULL
);
CREATE INDEX encodings_in_turn ON encodings (is_urgent DESC, created);

-- A row for each track, and one for each level under the track of its newest revision. store/names.c fills it, so
-- a copy of the store leaves it out.
CREATE TABLE searched_names (
    number INTEGER PRIMARY KEY,
    track TEXT NOT NULL REFERENCES tracks (id) ON DELETE CASCADE,
    level INTEGER UNIQUE REFERENCES levels (id) ON DELETE CASCADE,
    names TEXT NOT NULL,         -- with no capitals or accents: a level's name, or a title, a space and a file's name
    title_bytes INTEGER NOT NULL -- of a track's
);
CREATE UNIQUE INDEX searched_tracks ON searched_names (track) WHERE level IS NULL;
CREATE INDEX searched_names_by_track ON searched_names (track);
CREATE INDEX tracks_by_age ON tracks (created DESC, id);

-- Finds any three or more letters in a row.
CREATE VIRTUAL TABLE trigrams USING fts5 (
    names, content = 'searched_names', content_rowid = 'number', tokenize = 'trigram case_sensitive 1'
);
CREATE TRIGGER index_added_names AFTER INSERT ON searched_names BEGIN
    INSERT INTO trigrams (rowid, names) VALUES (new.number, new.names);
END;
CREATE TRIGGER index_changed_names AFTER UPDATE ON searched_names WHEN new.names <> old.names BEGIN
    INSERT INTO trigrams (trigrams, rowid, names) VALUES ('delete', old.number, old.names);
    INSERT INTO trigrams (rowid, names) VALUES (new.number, new.names);
END;
CREATE TRIGGER index_deleted_names AFTER DELETE ON searched_names BEGIN
    INSERT INTO trigrams (trigrams, rowid, names) VALUES ('delete', old.number, old.names);
END;

-- Stored MIDI files and scripts. Those of an older version have no known size, and count as new on the day of the upgrade.
CREATE TABLE files (id TEXT PRIMARY KEY, bytes INTEGER, created TEXT NOT NULL);
INSERT INTO files SELECT part, NULL, strftime('%Y-%m-%dT%H:%M:%fZ', 'now') FROM parts WHERE owner = 'files';

-- The files that a revision was made with, or '' for none. Both are null until store/files.c has read an older one's recipe.
ALTER TABLE revisions ADD COLUMN midi TEXT;
ALTER TABLE revisions ADD COLUMN script TEXT;
CREATE INDEX revisions_by_midi ON revisions (midi);
CREATE INDEX revisions_by_script ON revisions (script);

-- A second name that a level answers to: the one that the first release gave a track on the command line.
ALTER TABLE levels ADD COLUMN alias TEXT;
CREATE UNIQUE INDEX levels_by_alias ON levels (alias);

CREATE INDEX deletions_by_name ON level_events (name) WHERE action = 'delete';
