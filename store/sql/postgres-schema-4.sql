-- Version 4 of the store; sqlite-schema-4.sql says what the columns mean.
CREATE TABLE encodings (
    track bytewise PRIMARY KEY REFERENCES tracks (id) ON DELETE CASCADE,
    claim bytewise NOT NULL DEFAULT '',
    lease DOUBLE PRECISION NOT NULL DEFAULT 0,
    is_urgent BIGINT NOT NULL DEFAULT 0,
    error bytewise,
    created bytewise NOT NULL
);
CREATE INDEX encodings_in_turn ON encodings (is_urgent DESC, created);

CREATE TABLE searched_names (
    track bytewise NOT NULL REFERENCES tracks (id) ON DELETE CASCADE,
    level BIGINT UNIQUE REFERENCES levels (id) ON DELETE CASCADE,
    names bytewise NOT NULL,
    title_bytes BIGINT NOT NULL,
    number BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY
);
CREATE UNIQUE INDEX searched_tracks ON searched_names (track) WHERE level IS NULL;
CREATE INDEX searched_names_by_track ON searched_names (track);
CREATE INDEX tracks_by_age ON tracks (created DESC, id);

-- A database's owner may add pg_trgm. Where it cannot be had, a search gives the same answers by reading every name.
DO $$ BEGIN
    CREATE EXTENSION IF NOT EXISTS pg_trgm;
    CREATE INDEX trigrams ON searched_names USING gin (names gin_trgm_ops);
EXCEPTION WHEN insufficient_privilege OR feature_not_supported OR undefined_file OR undefined_object THEN NULL;
END $$;

CREATE TABLE files (id bytewise PRIMARY KEY, bytes BIGINT, created bytewise NOT NULL);
INSERT INTO files SELECT part, NULL, to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') FROM parts WHERE owner = 'files';

ALTER TABLE revisions ADD COLUMN midi bytewise;
ALTER TABLE revisions ADD COLUMN script bytewise;
CREATE INDEX revisions_by_midi ON revisions (midi);
CREATE INDEX revisions_by_script ON revisions (script);

ALTER TABLE levels ADD COLUMN alias bytewise;
CREATE UNIQUE INDEX levels_by_alias ON levels (alias);

CREATE INDEX deletions_by_name ON level_events (name) WHERE action = 'delete';
